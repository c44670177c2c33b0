// Vector instructions that Go's assembler lacks, encoded from register numbers.
// Operands are in Go's order, sources first: FSUB4S(2, 1, 0) is V0 = V1 - V2.

#define ENCODE(opcode, m, n, d) WORD $((opcode) | (m)<<16 | (n)<<5 | (d))

#define FADD4S(m, n, d)   ENCODE(0x4e20d400, m, n, d)
#define FSUB4S(m, n, d)   ENCODE(0x4ea0d400, m, n, d)
#define FMUL4S(m, n, d)   ENCODE(0x6e20dc00, m, n, d)
#define FSUB2D(m, n, d)   ENCODE(0x4ee0d400, m, n, d)
#define FMUL2D(m, n, d)   ENCODE(0x6e60dc00, m, n, d)
#define FADDP4S(m, n, d)  ENCODE(0x6e20d400, m, n, d) // sums of adjacent lanes
#define FMINNM4S(m, n, d) ENCODE(0x4ea0c400, m, n, d) // a number wins over NaN
#define FMAX4S(m, n, d)   ENCODE(0x4e20f400, m, n, d)
#define FCMGE4S(m, n, d)  ENCODE(0x6e20e400, m, n, d) // Vn >= Vm
#define CMHI4S(m, n, d)   ENCODE(0x6ea03400, m, n, d) // Vn > Vm, unsigned

#define UMAXV4S(n, d)  ENCODE(0x6eb0a800, 0, n, d) // the greatest lane
#define FRINTN4S(n, d) ENCODE(0x4e218800, 0, n, d) // round to nearest
#define FCVTZS4S(n, d) ENCODE(0x4ea1b800, 0, n, d) // to int32
#define FCVTL(n, d)    ENCODE(0x0e617800, 0, n, d) // low half to float64
#define FCVTL2(n, d)   ENCODE(0x4e617800, 0, n, d) // high half to float64
#define FCVTN(n, d)    ENCODE(0x0e616800, 0, n, d) // to float32, in the low half
#define FCVTN2(n, d)   ENCODE(0x4e616800, 0, n, d) // to float32, in the high half

#define CLEAR(v) VEOR v.B16, v.B16, v.B16

#define CLEAR4(a, b, c, d) CLEAR(a); CLEAR(b); CLEAR(c); CLEAR(d)

// SPLAT fills a vector with a constant. It overwrites F31.
#define SPLAT(value, v) FMOVS $(value), F31; VDUP V31.S[0], v.S4
