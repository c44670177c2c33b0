//go:build !noasm

#include "textflag.h"
#include "neon_arm64.h"

// A row's own values are in V0-V3, another row in V4-V7 and the sums in V8-V11.
// V16 is a weight, and V17-V19 the step. TWO and FOUR apply an operation to
// that many registers of each, with T the lanes' arrangement.
#define TWO(op, T)  op(T, 0, 4, 8, V0, V4, V8); op(T, 1, 5, 9, V1, V5, V9)
#define FOUR(op, T) TWO(op, T); op(T, 2, 6, 10, V2, V6, V10); op(T, 3, 7, 11, V3, V7, V11)

#define PAIR(a, b, c, d) [a.B16, b.B16]
#define QUAD(a, b, c, d) [a.B16, b.B16, c.B16, d.B16]

// An operation gets its registers by number, for the encoded instructions, and by name.
#define SUBTRACT32(T, o, n, s, own, other, sum) FSUB4S(n, o, n)
#define SUBTRACT64(T, o, n, s, own, other, sum) FSUB2D(n, o, n)
#define SCALE32(T, o, n, s, own, other, sum)    FMUL4S(17, s, s)
#define SCALE64(T, o, n, s, own, other, sum)    FMUL2D(17, s, s)
#define GROUND(T, o, n, s, own, other, sum)     CLEAR(sum); VFMLA V16.T, own.T, sum.T
#define LINK(T, o, n, s, own, other, sum)       VFMLA V16.T, other.T, sum.T
#define FINISH(T, o, n, s, own, other, sum)     VFMLA V18.T, own.T, sum.T; VFMLA V19.T, other.T, sum.T

// DIFFUSE is the whole kernel, for values of 1<<shift bytes.
#define DIFFUSE(each, list, T, shift, subtract, scale) \
	MOVD  dst+0(FP), R0                  \
	MOVD  x+8(FP), R1                    \
	MOVD  z+16(FP), R2                   \
	MOVD  rowBytes+24(FP), R3            \
	MOVD  offsets+32(FP), R4             \
	MOVD  indices+40(FP), R5             \
	MOVD  weights+48(FP), R6             \
	MOVD  ground+56(FP), R7              \
	MOVD  k+64(FP), R10                  \
	MOVD  lo+72(FP), R8                  \
	MOVD  hi+80(FP), R9                  \
	VLD3R (R10), [V17.T, V18.T, V19.T]   \
	MOVD  (R4)(R8<<3), R11               \
row:                                     \
	MUL   R3, R8, R13                    \
	ADD   R13, R1, R10                   \
	VLD1  (R10), list(V0, V1, V2, V3)    \
	ADD   R8<<shift, R7, R10             \
	VLD1R (R10), [V16.T]                 \
	each(GROUND, T)                      \
	ADD   $1, R8                         \
	MOVD  (R4)(R8<<3), R12               \
	B     more                           \
edge:                                    \
	MOVWU (R5)(R11<<2), R10              \
	MADD  R3, R1, R10, R10               \
	VLD1  (R10), list(V4, V5, V6, V7)    \
	ADD   R11<<shift, R6, R10            \
	VLD1R (R10), [V16.T]                 \
	each(subtract, T)                    \
	each(LINK, T)                        \
	ADD   $1, R11                        \
more:                                    \
	CMP   R12, R11                       \
	BLT   edge                           \
	ADD   R13, R2, R10                   \
	VLD1  (R10), list(V4, V5, V6, V7)    \
	each(scale, T)                       \
	each(FINISH, T)                      \
	ADD   R13, R0, R10                   \
	VST1  list(V8, V9, V10, V11), (R10)  \
	CMP   R9, R8                         \
	BLT   row

TEXT ·diffuse32Asm(SB), NOSPLIT, $0-88
	DIFFUSE(TWO, PAIR, S4, 2, SUBTRACT32, SCALE32)
	RET

TEXT ·diffuse32TwiceAsm(SB), NOSPLIT, $0-88
	DIFFUSE(FOUR, QUAD, S4, 2, SUBTRACT32, SCALE32)
	RET

TEXT ·diffuse64Asm(SB), NOSPLIT, $0-88
	DIFFUSE(FOUR, QUAD, D2, 3, SUBTRACT64, SCALE64)
	RET
