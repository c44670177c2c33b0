//go:build !noasm

#include "textflag.h"
#include "neon_arm64.h"

// The search kernels share MEASURE and these registers:
//
//	R0 panel      R2 dim             R4 candidates left
//	R1 targets    R3 next candidate  R5, R6 the pair's row numbers
//
// Squared distances are never negative, so they order as their bits do.
// Comparing them as unsigned integers ranks NaN last.

// ACCUMULATE adds the squared differences of the column V8-V11 from target.
#define ACCUMULATE(target, a, b, c, d) \
	VLD1R.P 4(target), [V15.S4] \
	FSUB4S(15, 8, 12)           \
	FSUB4S(15, 9, 13)           \
	FSUB4S(15, 10, 14)          \
	FSUB4S(15, 11, 15)          \
	VFMLA   V12.S4, V12.S4, a.S4 \
	VFMLA   V13.S4, V13.S4, b.S4 \
	VFMLA   V14.S4, V14.S4, c.S4 \
	VFMLA   V15.S4, V15.S4, d.S4

// MEASURE takes a pair of candidates and leaves their distances in V0-V3 and
// V4-V7. A last, odd candidate is taken twice, which leaves R4 at -1.
#define MEASURE \
	MOVWU.P 4(R3), R5          \
	MOVD    R5, R6             \
	SUBS    $2, R4             \
	BLT     2(PC)              \
	MOVWU.P 4(R3), R6          \
	MUL     R2, R5, R7         \
	MUL     R2, R6, R8         \
	ADD     R7<<2, R1, R7      \
	ADD     R8<<2, R1, R8      \
	MOVD    R0, R9             \
	MOVD    R2, R10            \
	CLEAR4(V0, V1, V2, V3)     \
	CLEAR4(V4, V5, V6, V7)     \
columns:                       \
	VLD1.P  64(R9), [V8.S4, V9.S4, V10.S4, V11.S4] \
	ACCUMULATE(R7, V0, V1, V2, V3) \
	ACCUMULATE(R8, V4, V5, V6, V7) \
	SUB     $1, R10            \
	CBNZ    R10, columns

// func distancesAsm(dst, panel, targets []float32, dim int, candidates []int32)
TEXT ·distancesAsm(SB), NOSPLIT, $0-104
	MOVD dst_base+0(FP), R11
	MOVD panel_base+24(FP), R0
	MOVD targets_base+48(FP), R1
	MOVD dim+72(FP), R2
	MOVD candidates_base+80(FP), R3
	MOVD candidates_len+88(FP), R4

pairs:
	CBZ    R4, done
	MEASURE
	VST1.P [V0.S4, V1.S4, V2.S4, V3.S4], 64(R11)
	TBNZ   $63, R4, done
	VST1.P [V4.S4, V5.S4, V6.S4, V7.S4], 64(R11)
	B      pairs

done:
	RET

// KEEP replaces four lanes' best distances and winners where the candidate V8 is nearer.
#define KEEP(found, best, winner) \
	VUMIN found.S4, best.S4, found.S4    \
	VCMEQ found.S4, best.S4, V9.S4       \
	VMOV  found.B16, best.B16            \
	VBIF  V9.B16, V8.B16, winner.B16

#define KEEP_ALL(id, a, b, c, d) \
	VDUP id, V8.S4     \
	KEEP(a, V16, V20)  \
	KEEP(b, V17, V21)  \
	KEEP(c, V18, V22)  \
	KEEP(d, V19, V23)

// func nearestOneAsm(distance []float32, index []int32, panel, targets []float32, dim int, candidates []int32)
TEXT ·nearestOneAsm(SB), NOSPLIT, $0-128
	MOVD distance_base+0(FP), R11
	MOVD index_base+24(FP), R12
	MOVD panel_base+48(FP), R0
	MOVD targets_base+72(FP), R1
	MOVD dim+96(FP), R2
	MOVD candidates_base+104(FP), R3
	MOVD candidates_len+112(FP), R4
	VLD1 (R11), [V16.S4, V17.S4, V18.S4, V19.S4]
	VLD1 (R12), [V20.S4, V21.S4, V22.S4, V23.S4]

pairs:
	CMP $0, R4
	BLE done
	MEASURE
	KEEP_ALL(R5, V0, V1, V2, V3)
	KEEP_ALL(R6, V4, V5, V6, V7)
	B   pairs

done:
	VST1 [V16.S4, V17.S4, V18.S4, V19.S4], (R11)
	VST1 [V20.S4, V21.S4, V22.S4, V23.S4], (R12)
	RET

// EXCHANGE passes four lanes of a candidate by one slot, given the mask of
// those that swap. The candidate carries along whatever it displaces.
#define EXCHANGE(swap, held, holder, carried, index) \
	VMOV  held.B16, V28.B16               \
	VUMIN carried.S4, held.S4, held.S4    \
	VUMAX carried.S4, V28.S4, carried.S4  \
	VMOV  holder.B16, V28.B16             \
	VBIT  swap.B16, index.B16, holder.B16 \
	VBIT  swap.B16, V28.B16, index.B16

// NEARER sets V24-V27 where the candidate V0-V3 beats the slot V16-V19. Comparing
// its own distance, and not the carried one, keeps equal distances in order.
#define NEARER \
	CMHI4S(0, 16, 24) \
	CMHI4S(1, 17, 25) \
	CMHI4S(2, 18, 26) \
	CMHI4S(3, 19, 27)

#define COPY4(a, b, c, d, toA, toB, toC, toD) \
	VMOV a.B16, toA.B16 \
	VMOV b.B16, toB.B16 \
	VMOV c.B16, toC.B16 \
	VMOV d.B16, toD.B16

// func nearestFewAsm(distance []float32, index []int32, panel, targets []float32, dim int, candidates []int32)
TEXT ·nearestFewAsm(SB), NOSPLIT, $0-128
	MOVD distance_base+0(FP), R11
	MOVD distance_len+8(FP), R13
	MOVD index_base+24(FP), R12
	MOVD panel_base+48(FP), R0
	MOVD targets_base+72(FP), R1
	MOVD dim+96(FP), R2
	MOVD candidates_base+104(FP), R3
	MOVD candidates_len+112(FP), R4
	ADD  R13<<2, R11, R13
	SUB  $64, R13                    // the last slot

pairs:
	CMP  $0, R4
	BLE  done
	MEASURE
	MVN  R4, R14
	LSR  $63, R14 // whether a second candidate waits

candidate:
	VLD1  (R13), [V16.S4, V17.S4, V18.S4, V19.S4]
	NEARER
	VORR  V25.B16, V24.B16, V24.B16
	VORR  V27.B16, V26.B16, V26.B16
	VORR  V26.B16, V24.B16, V24.B16
	UMAXV4S(24, 24)
	FMOVS F24, R7
	CBZW  R7, next

	COPY4(V0, V1, V2, V3, V8, V9, V10, V11)
	VDUP R5, V12.S4
	VDUP R5, V13.S4
	VDUP R5, V14.S4
	VDUP R5, V15.S4
	MOVD R11, R7
	MOVD R12, R8

slots:
	VLD1   (R7), [V16.S4, V17.S4, V18.S4, V19.S4]
	VLD1   (R8), [V20.S4, V21.S4, V22.S4, V23.S4]
	NEARER
	EXCHANGE(V24, V16, V20, V8, V12)
	EXCHANGE(V25, V17, V21, V9, V13)
	EXCHANGE(V26, V18, V22, V10, V14)
	EXCHANGE(V27, V19, V23, V11, V15)
	VST1.P [V16.S4, V17.S4, V18.S4, V19.S4], 64(R7)
	VST1.P [V20.S4, V21.S4, V22.S4, V23.S4], 64(R8)
	CMP    R13, R7
	BLS    slots

next:
	CBZ  R14, pairs
	MOVD ZR, R14
	MOVD R6, R5
	COPY4(V4, V5, V6, V7, V0, V1, V2, V3)
	B    candidate

done:
	RET

// LOCATE sets row to the address of the next listed point, if that exists.
#define LOCATE(row) \
	MOVW.P 4(R3), row   \
	MUL    R2, row      \
	CMP    R4, row      \
	BHI    missing      \
	ADD    row<<2, R1, row

// func packAsm(panel, points []float32, dim int, ids *[16]int32) bool
TEXT ·packAsm(SB), NOSPLIT, $0-65
	MOVD panel_base+0(FP), R0
	MOVD points_base+24(FP), R1
	MOVD points_len+32(FP), R4
	MOVD dim+48(FP), R2
	MOVD ids+56(FP), R3
	SUBS R2, R4                 // where the last point may start
	BLT  missing
	ADD  $64, R3, R11

four_points:
	LOCATE(R5)
	LOCATE(R6)
	LOCATE(R7)
	LOCATE(R8)
	MOVD R0, R9
	MOVD R2, R10

four_columns:
	CMP     $4, R10
	BLT     one_column
	VLD1.P  16(R5), [V0.S4]
	VLD1.P  16(R6), [V1.S4]
	VLD1.P  16(R7), [V2.S4]
	VLD1.P  16(R8), [V3.S4]
	VZIP1   V2.S4, V0.S4, V4.S4
	VZIP1   V3.S4, V1.S4, V5.S4
	VZIP2   V2.S4, V0.S4, V6.S4
	VZIP2   V3.S4, V1.S4, V7.S4
	VZIP1   V5.S4, V4.S4, V0.S4
	VZIP2   V5.S4, V4.S4, V1.S4
	VZIP1   V7.S4, V6.S4, V2.S4
	VZIP2   V7.S4, V6.S4, V3.S4
	FMOVQ.P F0, 64(R9)
	FMOVQ.P F1, 64(R9)
	FMOVQ.P F2, 64(R9)
	FMOVQ.P F3, 64(R9)
	SUB     $4, R10
	B       four_columns

one_column:
	CBZ     R10, next
	FMOVS.P 4(R5), F0
	VLD1.P  4(R6), V0.S[1]
	VLD1.P  4(R7), V0.S[2]
	VLD1.P  4(R8), V0.S[3]
	FMOVQ.P F0, 64(R9)
	SUB     $1, R10
	B       one_column

next:
	ADD  $16, R0
	CMP  R11, R3
	BLO  four_points
	MOVD $1, R0
	MOVB R0, ret+64(FP)
	RET

missing:
	MOVB ZR, ret+64(FP)
	RET
