// RUN: tile-opt %s --split-input-file --tile-vectorize | FileCheck %s

// An offset costs the alignment that it lacks, and a stride costs it all.
// CHECK-LABEL: tile.kernel
// CHECK: tile.load %{{[0-9]*}} vector 8
// CHECK: tile.load %{{[0-9]*}} vector 2
// CHECK: tile.load %{{[0-9]*}} :
// CHECK: tile.load %{{[0-9]*}} :
#runs = #tile.layout<registers = [1, 2, 4], lanes = [8, 16, 32, 64, 128], warps = []>
!offsets = tensor<256xi32, #runs>
!pointers = tensor<256x!tile.ptr<f16>, #runs>
tile.kernel arch 90 warps 1 divisors [8, 16, 1] {
^bb0(%p: !tile.ptr<f16>, %round: i32, %any: i32):
  %base = tile.splat %p : !pointers
  %index = tile.range 0 : !offsets
  %0 = tile.addptr %base, %index : !pointers, !offsets
  %1 = tile.load %0 : !pointers
  %late = tile.range 6 : !offsets
  %2 = tile.addptr %base, %late : !pointers, !offsets
  %3 = tile.load %2 : !pointers
  %shift = tile.splat %any : !offsets
  %4 = tile.addptr %0, %shift : !pointers, !offsets
  %5 = tile.load %4 : !pointers
  %6 = tile.addptr %0, %index : !pointers, !offsets
  %7 = tile.load %6 : !pointers
}

// -----

// A mask must be constant along a vector. `index < n` is, if n is a multiple of
// its length, and so is `n > index`. `index <= n` is not.
// CHECK-LABEL: tile.kernel
// CHECK: tile.load {{.*}} vector 8
// CHECK: tile.load {{.*}} vector 8
// CHECK-NOT: vector
#runs = #tile.layout<registers = [1, 2, 4], lanes = [8, 16, 32, 64, 128], warps = []>
!offsets = tensor<256xi32, #runs>
!pointers = tensor<256x!tile.ptr<f16>, #runs>
tile.kernel arch 90 warps 1 divisors [8, 16, 1] {
^bb0(%p: !tile.ptr<f16>, %round: i32, %any: i32):
  %base = tile.splat %p : !pointers
  %index = tile.range 0 : !offsets
  %at = tile.addptr %base, %index : !pointers, !offsets
  %n = tile.splat %round : !offsets
  %below = arith.cmpi slt, %index, %n : !offsets
  %0 = tile.load %at mask %below : !pointers
  %above = arith.cmpi sgt, %n, %index : !offsets
  %1 = tile.load %at mask %above : !pointers
  %upTo = arith.cmpi sle, %index, %n : !offsets
  %2 = tile.load %at mask %upTo : !pointers
  %m = tile.splat %any : !offsets
  %ragged = arith.cmpi slt, %index, %m : !offsets
  tile.store %at, %0 mask %ragged : !pointers
}

// -----

// A loop keeps the alignment of its step, and a hint supplies what is not known.
// CHECK-LABEL: tile.kernel
// CHECK: scf.for
// CHECK-NEXT: tile.load {{.*}} vector 4
// CHECK: tile.hint
// CHECK: tile.load {{.*}} vector 2
#runs = #tile.layout<registers = [1, 2, 4], lanes = [8, 16, 32, 64, 128], warps = []>
!offsets = tensor<256xi32, #runs>
!pointers = tensor<256x!tile.ptr<f16>, #runs>
tile.kernel arch 90 warps 1 divisors [8, 16, 1] {
^bb0(%p: !tile.ptr<f16>, %round: i32, %any: i32):
  %base = tile.splat %p : !pointers
  %index = tile.range 0 : !offsets
  %first = tile.addptr %base, %index : !pointers, !offsets
  %step = arith.constant dense<12> : !offsets
  %last = scf.for %i = %any to %any step %any iter_args(%at = %first) -> !pointers : i32 {
    %0 = tile.load %at : !pointers
    %next = tile.addptr %at, %step : !pointers, !offsets
    scf.yield %next : !pointers
  }
  %1 = tile.splat %any : !offsets
  %2 = arith.xori %index, %1 : !offsets
  %3 = tile.hint %2 multiple 2 contiguous 2 : !offsets
  %4 = tile.addptr %base, %3 : !pointers, !offsets
  %5 = tile.load %4 : !pointers
}

// -----

// A run that is not aligned may wrap in a narrow type, so widening it splits it,
// even if a later sum would have made up for its start.
// CHECK-LABEL: tile.kernel
// CHECK-NOT: vector
#runs = #tile.layout<registers = [1, 2, 4], lanes = [8, 16, 32, 64, 128], warps = []>
!offsets = tensor<256xi32, #runs>
!pointers = tensor<256x!tile.ptr<f16>, #runs>
tile.kernel arch 90 warps 1 divisors [8, 16, 1] {
^bb0(%p: !tile.ptr<f16>, %round: i32, %any: i32):
  %base = tile.splat %p : !pointers
  %index = tile.range 0 : !offsets
  %0 = tile.range 1 : !offsets
  %1 = tile.cast %0 : !offsets -> tensor<256xi8, #runs>
  %2 = tile.cast %1 : tensor<256xi8, #runs> -> !offsets
  %back = arith.constant dense<127> : !offsets
  %3 = arith.addi %2, %back : !offsets
  %4 = tile.addptr %base, %3 : !pointers, !offsets
  %5 = tile.load %4 : !pointers
}
