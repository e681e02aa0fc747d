// RUN: tile-opt %s --split-input-file --tile-lower-to-llvm | FileCheck %s

// Of 64 threads that hold a scalar, only the first stores it. A masked load is
// one predicated instruction.
// CHECK-LABEL: llvm.func @kernel
// CHECK-SAME: nvvm.kernel, nvvm.maxntid = array<i32: 64>
// CHECK: %[[THREAD:.*]] = nvvm.read.ptx.sreg.tid.x
// CHECK: %[[COPIES:.*]] = llvm.mlir.constant(63 : i32)
// CHECK: llvm.inline_asm {{.*}} "@$2 ld.global.b32 $0, [$1];"
// CHECK: llvm.and %[[THREAD]], %[[COPIES]]
// CHECK: llvm.cond_br
// CHECK: llvm.store
tile.kernel arch 90 warps 2 {
^bb0(%p: !tile.ptr<f32>, %q: !tile.ptr<f32>, %mask: i1):
  %0 = tile.load %p mask %mask : !tile.ptr<f32>
  tile.store %q, %0 : !tile.ptr<f32>
}

// -----

// A reduction combines registers, then lanes, then warps.
// CHECK: llvm.mlir.global external @scratch() {addr_space = 3
// CHECK-LABEL: llvm.func @kernel
// CHECK: llvm.intr.smax
// CHECK-COUNT-5: nvvm.shfl.sync bfly
// CHECK-NOT: nvvm.shfl
// CHECK: llvm.store {{.*}} !llvm.ptr<3>
// CHECK: nvvm.barrier0
// CHECK: llvm.load {{.*}} !llvm.ptr<3> -> vector<2xi32>
// CHECK: llvm.intr.smax
!row = tensor<128xi32, #tile.layout<registers = [1], lanes = [2, 4, 8, 16, 32], warps = [64]>>
tile.kernel arch 90 warps 2 shared 16 {
  %0 = tile.range 0 : !row
  %1 = tile.reduce %0 axis 0 {tile.scratch = array<i32: 0, 16>} : !row -> i32 {
  ^bb0(%a: i32, %b: i32):
    %c = arith.maxsi %a, %b : i32
    tile.yield %c : i32
  }
}

// -----

// A product twice as deep as one instruction takes two.
// CHECK-LABEL: llvm.func @kernel
// CHECK-COUNT-2: mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32
// CHECK-NOT: mma.sync
!a = tensor<16x32xbf16, #tile.layout<registers = [1, 256, 8, 16], lanes = [2, 4, 32, 64, 128], warps = []>>
!b = tensor<32x8xbf16, #tile.layout<registers = [8, 64, 128], lanes = [16, 32, 1, 2, 4], warps = []>>
!c = tensor<16x8xf32, #tile.layout<registers = [1, 64], lanes = [2, 4, 8, 16, 32], warps = []>>
tile.kernel arch 80 warps 1 {
  %a = arith.constant dense<1.0> : !a
  %b = arith.constant dense<2.0> : !b
  %c = arith.constant dense<3.0> : !c
  %0 = tile.dot %a, %b, %c mma : !a, !b -> !c
}

// -----

// The registers of a splat are one value, so an op on them is emitted once.
// CHECK: llvm.func @__nv_expf
// CHECK-LABEL: llvm.func @kernel
// CHECK: llvm.call @__nv_expf
// CHECK-NOT: llvm.call
!row = tensor<128xf32, #tile.layout<registers = [1, 2], lanes = [4, 8, 16, 32, 64], warps = []>>
tile.kernel arch 90 warps 1 {
^bb0(%x: f32):
  %0 = tile.splat %x : !row
  %1 = math.exp %0 : !row
}

// -----

// sm_89 narrows to fp8 in hardware, but only to nearest.
// CHECK-LABEL: llvm.func @kernel
// CHECK: cvt.rn.satfinite.e4m3x2.f32
// CHECK-NOT: llvm.inline_asm
tile.kernel arch 89 warps 1 {
^bb0(%x: f32):
  %0 = tile.cast %x : f32 -> f8E4M3FN
  %1 = tile.cast %x rounding zero : f32 -> f8E4M3FN
}

// -----

// sm_80 does it in software.
// CHECK-LABEL: llvm.func @kernel
// CHECK-NOT: llvm.inline_asm
// CHECK: llvm.return
tile.kernel arch 80 warps 1 {
^bb0(%x: f32):
  %0 = tile.cast %x : f32 -> f8E4M3FN
}

// -----

// Registers that repeat an address and a value are two atomics.
// CHECK-LABEL: llvm.func @kernel
// CHECK-COUNT-2: red.global.max.u32
#layout = #tile.layout<registers = [1], lanes = [2, 4, 8, 16, 32], warps = []>
tile.kernel arch 80 warps 1 {
^bb0(%p: !tile.ptr<i32>):
  %to = tile.splat %p : tensor<64x!tile.ptr<i32>, #layout>
  %x = arith.constant dense<1> : tensor<64xi32, #layout>
  tile.atomic umax %to, %x : tensor<64x!tile.ptr<i32>, #layout>
}

// -----

// Eight f16 are four words, which go back out without being put together again.
// CHECK-LABEL: llvm.func @kernel
// CHECK: "@$5 ld.global.v4.b32 {$0, $1, $2, $3}, [$4];"
// CHECK-NOT: vector<2xf16> to i32
// CHECK: llvm.store {{.*}} {alignment = 16 : i64} : vector<4xi32>
#runs = #tile.layout<registers = [1, 2, 4], lanes = [8, 16, 32, 64, 128], warps = []>
!pointers = tensor<256x!tile.ptr<f16>, #runs>
tile.kernel arch 90 warps 1 {
^bb0(%p: !tile.ptr<f16>, %on: i1):
  %at = tile.splat %p : !pointers
  %mask = tile.splat %on : tensor<256xi1, #runs>
  %0 = tile.load %at mask %mask vector 8 : !pointers
  tile.store %at, %0 vector 8 : !pointers
}

// -----

// From row-major slots, a left operand takes one `ldmatrix`, and a right one the
// transposing kind.
// CHECK-LABEL: llvm.func @kernel
// CHECK: ldmatrix.sync.aligned.m8n8.x4.shared.b16
// CHECK: ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16
!a = tensor<16x16xf16, #tile.layout<registers = [1, 128, 8], lanes = [2, 4, 16, 32, 64], warps = []>>
!b = tensor<16x8xf16, #tile.layout<registers = [8, 64], lanes = [16, 32, 1, 2, 4], warps = []>>
tile.kernel arch 80 warps 1 shared 768 {
  %left = tile.allocate at 0 : !tile.buffer<1 x tensor<16x16xf16>>
  %right = tile.allocate at 512 : !tile.buffer<1 x tensor<16x8xf16>>
  %a = tile.read_shared %left slots [1, 2, 4, 8, 16, 32, 64, 128] : !tile.buffer<1 x tensor<16x16xf16>> -> !a
  %b = tile.read_shared %right slots [1, 2, 4, 8, 16, 32, 64] : !tile.buffer<1 x tensor<16x8xf16>> -> !b
}
