//go:build !noasm

#include "textflag.h"
#include "neon_arm64.h"

// STANDARDIZE turns the float64 values V0-V3 into eight results. It ORs x - x,
// which has a bit set only if x is not finite, into V20.
#define STANDARDIZE \
	VLD1.P 64(R5), [V4.D2, V5.D2, V6.D2, V7.D2]    \
	VLD1.P 64(R6), [V8.D2, V9.D2, V10.D2, V11.D2]  \
	SHIFT_AND_SCALE(0, 4, 8)   \
	SHIFT_AND_SCALE(1, 5, 9)   \
	SHIFT_AND_SCALE(2, 6, 10)  \
	SHIFT_AND_SCALE(3, 7, 11)  \
	NARROW(0, 1, 4)            \
	NARROW(2, 3, 5)            \
	VST1.P [V4.S4, V5.S4], 32(R0) \
	CMP    R7, R5              \
	CSEL   EQ, R3, R5, R5      \
	CSEL   EQ, R4, R6, R6      \
	SUB    $8, R2

#define SHIFT_AND_SCALE(x, centre, gain) \
	FSUB2D(x, x, 12)               \
	VORR V12.B16, V20.B16, V20.B16 \
	FSUB2D(centre, x, x)           \
	FMUL2D(gain, x, x)

#define NARROW(low, high, result) \
	FCVTN(low, result)           \
	FCVTN2(high, result)         \
	FMINNM4S(21, result, result) \
	FMAX4S(22, result, result)

// BEGIN_STANDARDIZE loads the arguments. R5 and R6 go round centre and gain.
#define BEGIN_STANDARDIZE \
	MOVD dst_base+0(FP), R0     \
	MOVD src_base+24(FP), R1    \
	MOVD src_len+32(FP), R2     \
	MOVD centre_base+48(FP), R3 \
	MOVD centre_len+56(FP), R7  \
	MOVD gain_base+72(FP), R4   \
	MOVD R3, R5                 \
	MOVD R4, R6                 \
	ADD  R7<<3, R3, R7          \
	CLEAR(V20)                  \
	SPLAT(1e15, V21)            \
	SPLAT(-1e15, V22)

#define ALL_FINITE(result) \
	UMAXV4S(20, 20) \
	FMOVS F20, result \
	CMPW  $0, result  \
	CSET  EQ, result

// func standardize32Asm(dst, src []float32, centre, gain []float64) bool
TEXT ·standardize32Asm(SB), NOSPLIT, $0-97
	BEGIN_STANDARDIZE

values:
	VLD1.P 32(R1), [V4.S4, V5.S4]
	FCVTL(4, 0)
	FCVTL2(4, 1)
	FCVTL(5, 2)
	FCVTL2(5, 3)
	STANDARDIZE
	CBNZ   R2, values
	ALL_FINITE(R0)
	MOVB   R0, ret+96(FP)
	RET

// func standardize64Asm(dst []float32, src, centre, gain []float64) bool
TEXT ·standardize64Asm(SB), NOSPLIT, $0-97
	BEGIN_STANDARDIZE

values:
	VLD1.P 64(R1), [V0.D2, V1.D2, V2.D2, V3.D2]
	STANDARDIZE
	CBNZ   R2, values
	ALL_FINITE(R0)
	MOVB   R0, ret+96(FP)
	RET

// NEXT_ROW moves one row on if there are more than count, and otherwise repeats
// the last row, which then stores the same values twice.
#define NEXT_ROW(count, stride, row, next) \
	CMP  $count, R5         \
	ADD  stride, row, next  \
	CSEL GT, next, row, next

// MULTIPLY adds a point's next coordinate times the row V24-V27 of the basis.
#define MULTIPLY(point, a, b, c, d) \
	VLD1R.P 4(point), [V28.S4]   \
	VFMLA   V28.S4, V24.S4, a.S4 \
	VFMLA   V28.S4, V25.S4, b.S4 \
	VFMLA   V28.S4, V26.S4, c.S4 \
	VFMLA   V28.S4, V27.S4, d.S4

#define STORE_ROW(count, a, b, c, d) \
	VST1 [a.S4, b.S4, c.S4, d.S4], (R0) \
	NEXT_ROW(count, R4, R0, R1)         \
	MOVD R1, R0

// func projectTileAsm(dst, points []float32, dim int, basis []float32, width, rows int)
TEXT ·projectTileAsm(SB), NOSPLIT, $0-96
	MOVD dst_base+0(FP), R0
	MOVD points_base+24(FP), R6
	MOVD dim+48(FP), R2
	MOVD basis_base+56(FP), R3
	MOVD width+80(FP), R4
	MOVD rows+88(FP), R5
	LSL  $2, R2
	LSL  $2, R4
	NEXT_ROW(1, R2, R6, R7)
	NEXT_ROW(2, R2, R7, R8)
	NEXT_ROW(3, R2, R8, R9)
	NEXT_ROW(4, R2, R9, R10)
	NEXT_ROW(5, R2, R10, R11)
	CLEAR4(V0, V1, V2, V3)
	CLEAR4(V4, V5, V6, V7)
	CLEAR4(V8, V9, V10, V11)
	CLEAR4(V12, V13, V14, V15)
	CLEAR4(V16, V17, V18, V19)
	CLEAR4(V20, V21, V22, V23)

columns:
	VLD1.P (R3)(R4), [V24.S4, V25.S4, V26.S4, V27.S4]
	MULTIPLY(R6, V0, V1, V2, V3)
	MULTIPLY(R7, V4, V5, V6, V7)
	MULTIPLY(R8, V8, V9, V10, V11)
	MULTIPLY(R9, V12, V13, V14, V15)
	MULTIPLY(R10, V16, V17, V18, V19)
	MULTIPLY(R11, V20, V21, V22, V23)
	SUB    $4, R2
	CBNZ   R2, columns

	STORE_ROW(1, V0, V1, V2, V3)
	STORE_ROW(2, V4, V5, V6, V7)
	STORE_ROW(3, V8, V9, V10, V11)
	STORE_ROW(4, V12, V13, V14, V15)
	STORE_ROW(5, V16, V17, V18, V19)
	STORE_ROW(6, V20, V21, V22, V23)
	RET

// SUM_OF_SQUARES leaves in F0 the sum of the squares of R2 terms. Its arguments
// put the next sixteen, four or one of them in V4 onwards.
#define SUM_OF_SQUARES(sixteen, four, one) \
	CLEAR4(V0, V1, V2, V3)    \
by_sixteen:                   \
	CMP   $16, R2             \
	BLT   by_four             \
	sixteen                   \
	VFMLA V4.S4, V4.S4, V0.S4 \
	VFMLA V5.S4, V5.S4, V1.S4 \
	VFMLA V6.S4, V6.S4, V2.S4 \
	VFMLA V7.S4, V7.S4, V3.S4 \
	SUB   $16, R2             \
	B     by_sixteen          \
by_four:                      \
	CMP   $4, R2              \
	BLT   by_one              \
	four                      \
	VFMLA V4.S4, V4.S4, V0.S4 \
	SUB   $4, R2              \
	B     by_four             \
by_one:                       \
	CBZ   R2, total           \
	one                       \
	VFMLA V4.S4, V4.S4, V1.S4 \
	SUB   $1, R2              \
	B     by_one              \
total:                        \
	FADD4S(1, 0, 0)           \
	FADD4S(3, 2, 2)           \
	FADD4S(2, 0, 0)           \
	FADDP4S(0, 0, 0)          \
	FADDP4S(0, 0, 0)

// A scalar load clears the rest of its vector.
#define VALUES16 VLD1.P 64(R0), [V4.S4, V5.S4, V6.S4, V7.S4]
#define VALUES4  VLD1.P 16(R0), [V4.S4]
#define VALUE    FMOVS.P 4(R0), F4

#define DIFFERENCES16 \
	VALUES16 \
	VLD1.P 64(R1), [V8.S4, V9.S4, V10.S4, V11.S4] \
	FSUB4S(8, 4, 4)  \
	FSUB4S(9, 5, 5)  \
	FSUB4S(10, 6, 6) \
	FSUB4S(11, 7, 7)

#define DIFFERENCES4 VALUES4; VLD1.P 16(R1), [V8.S4]; FSUB4S(8, 4, 4)
#define DIFFERENCE   VALUE; FMOVS.P 4(R1), F8; FSUB4S(8, 4, 4)

// func squaredNormsAsm(dst, points []float32, dim int)
TEXT ·squaredNormsAsm(SB), NOSPLIT, $0-56
	MOVD dst_base+0(FP), R3
	MOVD dst_len+8(FP), R4
	MOVD points_base+24(FP), R0

rows:
	CBZ     R4, done
	MOVD    dim+48(FP), R2
	SUM_OF_SQUARES(VALUES16, VALUES4, VALUE)
	FMOVS.P F0, 4(R3)
	SUB     $1, R4
	B       rows

done:
	RET

// func squaredDistanceAsm(a, b []float32) float32
TEXT ·squaredDistanceAsm(SB), NOSPLIT, $0-52
	MOVD  a_base+0(FP), R0
	MOVD  a_len+8(FP), R2
	MOVD  b_base+24(FP), R1
	SUM_OF_SQUARES(DIFFERENCES16, DIFFERENCES4, DIFFERENCE)
	FMOVS F0, ret+48(FP)
	RET

// UPDATE replaces the R2 values at R0, four at a time and then one at a time by
// the same instructions, so that a value's place does not matter. body makes a
// new V0 from the old one and from the values at R1, in V1.
#define UPDATE(body) \
by_four:                   \
	CMP     $4, R2         \
	BLT     by_one         \
	FMOVQ   (R0), F0       \
	FMOVQ.P 16(R1), F1     \
	body                   \
	FMOVQ.P F0, 16(R0)     \
	SUB     $4, R2         \
	B       by_four        \
by_one:                    \
	CBZ     R2, done       \
	FMOVS   (R0), F0       \
	FMOVS.P 4(R1), F1      \
	body                   \
	FMOVS.P F0, 4(R0)      \
	SUB     $1, R2         \
	B       by_one         \
done:

#define ADD_SCALED VFMLA V1.S4, V16.S4, V0.S4

// func addScaledAsm(dst, src []float32, weight float32)
TEXT ·addScaledAsm(SB), NOSPLIT, $0-52
	MOVD  dst_base+0(FP), R0
	MOVD  dst_len+8(FP), R2
	MOVD  src_base+24(FP), R1
	FMOVS weight+48(FP), F16
	VDUP  V16.S[0], V16.S4
	UPDATE(ADD_SCALED)
	RET

// HORNER sets to = coefficient + from × V1.
#define HORNER(coefficient, from, to) \
	VMOV  coefficient.B16, to.B16 \
	VFMLA from.S4, V1.S4, to.S4

// EXP splits the power into n ln 2 + r, and scales Taylor's series in r by 2ⁿ.
#define EXP \
	FMUL4S(16, 1, 1)            \
	FCMGE4S(17, 1, 2)           \
	FMUL4S(18, 1, 3)            \
	FRINTN4S(3, 3)              \
	VFMLS V19.S4, V3.S4, V1.S4  \
	VFMLS V20.S4, V3.S4, V1.S4  \
	HORNER(V26, V27, V0)        \
	HORNER(V25, V0, V4)         \
	HORNER(V24, V4, V0)         \
	HORNER(V23, V0, V4)         \
	HORNER(V22, V4, V0)         \
	HORNER(V21, V0, V4)         \
	HORNER(V21, V4, V0)         \
	FCVTZS4S(3, 3)              \
	VSHL  $23, V3.S4, V3.S4     \
	VADD  V3.S4, V0.S4, V0.S4   \
	VAND  V2.B16, V0.B16, V0.B16

// func expAsm(x []float32, scale float32)
TEXT ·expAsm(SB), NOSPLIT, $0-28
	MOVD  x_base+0(FP), R0
	MOVD  x_len+8(FP), R2
	MOVD  R0, R1
	FMOVS scale+24(FP), F16
	VDUP  V16.S[0], V16.S4
	SPLAT(-87.0, V17)          // expFloor
	SPLAT(1.44269504, V18)     // 1 / ln 2
	SPLAT(0.693359375, V19)    // ln 2, short, so that its product with n is exact
	SPLAT(-2.12194440e-4, V20) // the rest of ln 2
	SPLAT(1.0, V21)            // 1/1! to 1/7!
	SPLAT(0.5, V22)
	SPLAT(1.66666667e-1, V23)
	SPLAT(4.16666667e-2, V24)
	SPLAT(8.33333333e-3, V25)
	SPLAT(1.38888889e-3, V26)
	SPLAT(1.98412698e-4, V27)
	UPDATE(EXP)
	RET
