// Each case is assembly for the GNU assembler, its machine code, and the value that it leaves in st(0). X, Y and Z are
// the point's coordinates in a dIFS formula.
const realCases = [
  ['fld X; fsubr Y; fld Z; fdivrp', 'DD4688DC6E90DD4698DEF1', ({ x, y, z }) => z / (y - x)],
  ['fld X; fld Y; fsub st(1), st; fdivr st, st(1); fstp st(1)', 'DD4688DD4690DCE9D8F9DDD9', ({ x, y }) => (x - y) / y],
  ['fld Y; fld X; fpatan; fsincos; fsubp', 'DD4690DD4688D9F3D9FBDEE9', ({ x, y }) => (y - x) / Math.hypot(x, y)],
  ['fld X; fptan; faddp', 'DD4688D9F2DEC1', ({ x }) => Math.tan(x) + 1],
  [
    'fld Y; fld X; fabs; fyl2x; fld1; fld st(1); fprem; f2xm1; faddp; fscale; fstp st(1)',
    'DD4690DD4688D9E1D9F1D9E8D9C1D9F8D9F0DEC1D9FDDDD9',
    ({ x, y }) => Math.abs(x) ** y,
  ],
  ['fld Y; fld X; fprem; fstp st(1)', 'DD4690DD4688D9F8DDD9', ({ x, y }) => x % y],
  ['fld X; fisttp dword ptr [esp-7]; fild dword ptr [esp-7]', 'DD4688DB4C24F9DB4424F9', ({ x }) => Math.trunc(x)],
  [
    'fld X; fstp dword ptr [esp-4]; xor byte ptr [esp-1], 0x80; fld dword ptr [esp-4]',
    'DD4688D95C24FC807424FF80D94424FC',
    ({ x }) => -x,
  ],
  [
    'mov al, [esi-105]; and al, 0x80; xor [esi-113], al; fld X',
    '8A4697248030468FDD4688',
    ({ x, y }) => x * Math.sign(y),
  ],
  ['add dword ptr [esi-116], 0x100000; fld X', '81468C00001000DD4688', ({ x }) => 2 * x],
  [
    'fld X; fld Y; fcomi st, st(1); jbe 1f; fxch; 1: fstp st(0)',
    'DD4688DD4690DBF17602D9C9DDD8',
    ({ x, y }) => Math.max(x, y),
  ],
  [
    'fld X; ftst; fnstsw ax; sahf; jb 1f; fld Y; ftst; fnstsw ax; fstp st(0); test ah, 0x41; jne 1f; fadd Z; 1: fchs',
    'DD4688D9E4DFE09E7211DD4690D9E4DFE0DDD8F6C4417503DC4698D9E0',
    ({ x, y, z }) => (x >= 0 && y > 0 ? -x - z : -x),
  ],
  [
    'fld X; fabs; 1: fld1; fcomp; fnstsw ax; sahf; ja 2f; fld1; fsubp; jmp 1b; 2: nop',
    'DD4688D9E1D9E8D8D9DFE09E7706D9E8DEE9EBF190',
    ({ x }) => Math.abs(x) % 1,
  ],
  [
    'fldz; mov ecx, 100; 1: fld X; ftst; fnstsw ax; sahf; jae 2f; fchs; 2: faddp; dec ecx; jnz 1b',
    'D9EEB964000000DD4688D9E4DFE09E7302D9E0DEC14975EF',
    ({ x }) => 100 * Math.abs(x),
  ],
  [
    'fld X; call 1f; call 1f; jmp 2f; 1: fmul Y; ret; 2: nop',
    'DD4688E807000000E802000000EB04DC4E90C390',
    ({ x, y }) => x * y * y,
  ],
  [
    'movupd xmm0, [esi-120]; movupd xmm1, [esi-112]; shufpd xmm1, xmm1, 1; mulpd xmm0, xmm1; haddpd xmm0, xmm0; movhpd X, xmm0; fld X',
    '660F104688660F104E90660FC6C901660F59C1660F7CC0660F174688DD4688',
    ({ x, y, z }) => x * z + y * y,
  ],
  [
    'movsd xmm0, X; movhpd xmm0, Y; pshufd xmm1, xmm0, 0x4e; minpd xmm0, xmm1; unpckhpd xmm0, xmm0; movlpd X, xmm0; fld X',
    'F20F104688660F164690660F70C84E660F5DC1660F15C0660F134688DD4688',
    ({ x, y }) => Math.min(x, y),
  ],
  [
    'movupd xmm0, [esi-120]; cvtpd2dq xmm0, xmm0; cvtdq2pd xmm0, xmm0; ucomisd xmm0, Z; fld X; ja 1f; fchs; 1: nop',
    '660F104688F20FE6C0F30FE6C0660F2E4698DD46887702D9E090',
    ({ x, z }) => (Math.round(x) > z ? x : -x),
  ],
];

// These take round(x) in eax and round(y) in edx, and leave their result in eax.
const integerCases = [
  ['imul eax, edx; imul eax, eax, 3; neg eax', '0FAFC26BC003F7D8', (a, b) => -3 * a * b],
  [
    'imul eax, eax, 0x12345679; mul edx; mov eax, edx; and eax, 0xffff',
    '69C079563412F7E289D025FFFF0000',
    (a, b) => Number(((BigInt(Math.imul(a, 0x12345679) >>> 0) * BigInt(b >>> 0)) >> 32n) & 0xffffn),
  ],
  [
    'add eax, 100; xor edx, edx; mov ecx, 7; div ecx; lea eax, [edx+eax*8]',
    '83C06431D2B907000000F7F18D04C2',
    (a) => ((a + 100) % 7) + 8 * Math.floor((a + 100) / 7),
  ],
  ['sar eax, 1; shl edx, 2; xor eax, edx; not eax', 'D1F8C1E20231D0F7D0', (a, b) => ~((a >> 1) ^ (b << 2))],
  ['cmp eax, edx; cmovl eax, edx', '39D00F4CC2', (a, b) => Math.max(a, b)],
  ['cmp al, dl; seta al; movzx eax, al', '38D00F97C00FB6C0', (a, b) => Number((a & 255) > (b & 255))],
  [
    'add eax, edx; setle al; setc ah; movzx eax, ax',
    '01D00F9EC00F92C40FB7C0',
    (a, b) => Number(a + b <= 0) + 256 * Number((a >>> 0) + (b >>> 0) >= 2 ** 32),
  ],
  [
    'shr edx, 1; rcl eax, 1; xchg al, ah; and eax, 0xffff',
    'D1EAD1D086E025FFFF0000',
    (a, b) => (((2 * a + (b & 1)) & 255) << 8) | (((2 * a) >> 8) & 255),
  ],
];
const LOAD_INTEGERS = 'DD4688DB5C24FC8B4424FCDD4690DB5C24FC8B5424FC';
const LOAD_RESULT = '894424FCDB4424FC';

/** Stores st(0) as the distance, and returns. */
const STORE_DISTANCE = 'DD5EE0C3';

export const createDifsFile = (machineCode) => `[OPTIONS]\n.Version = 6\n.DEoption = 20\n[CODE]\n${machineCode}\n[END]`;

export const instructionCases = [
  ...realCases,
  ...integerCases.map(([listing, machineCode, compute]) => [
    listing,
    LOAD_INTEGERS + machineCode + LOAD_RESULT,
    ({ x, y }) => compute(Math.round(x), Math.round(y)),
  ]),
].map(([listing, machineCode, computeExpected]) => ({
  listing,
  code: createDifsFile(machineCode + STORE_DISTANCE),
  computeExpected,
}));
