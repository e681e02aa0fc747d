// RUN: tile-opt %s --tile-insert-barriers | FileCheck %s

!a = tensor<32xf32, #tile.layout<registers = [], lanes = [1, 2, 4, 8, 16], warps = [0]>>
!b = tensor<32xf32, #tile.layout<registers = [], lanes = [0, 2, 4, 8, 16], warps = [1]>>

// Only scratch that the previous op read must wait: the barrier within an op
// settles all that came before it.
// CHECK-LABEL: tile.kernel
// CHECK: tile.convert_layout
// CHECK-NEXT: tile.convert_layout
// CHECK-NEXT: tile.convert_layout
// CHECK-NEXT: tile.barrier
// CHECK-NEXT: tile.convert_layout
tile.kernel arch 90 warps 2 {
^bb0(%x: !a):
  %0 = tile.convert_layout %x {tile.scratch = array<i32: 0, 128>} : !a -> !b
  %1 = tile.convert_layout %x {tile.scratch = array<i32: 128, 256>} : !a -> !b
  %2 = tile.convert_layout %x {tile.scratch = array<i32: 0, 128>} : !a -> !b
  %3 = tile.convert_layout %x {tile.scratch = array<i32: 64, 192>} : !a -> !b
}

// An op in a loop follows itself. One after a loop may follow one before it.
// CHECK-LABEL: tile.kernel
// CHECK: scf.for
// CHECK-NEXT: tile.barrier
// CHECK-NEXT: tile.convert_layout {{.*}}
// CHECK-NEXT: }
// CHECK-NEXT: tile.barrier
// CHECK-NEXT: tile.convert_layout
tile.kernel arch 90 warps 2 {
^bb0(%x: !a, %from: i32, %to: i32):
  %0 = tile.convert_layout %x {tile.scratch = array<i32: 0, 128>} : !a -> !b
  scf.for %i = %from to %to step %from : i32 {
    %1 = tile.convert_layout %x {tile.scratch = array<i32: 128, 256>} : !a -> !b
  }
  %2 = tile.convert_layout %x {tile.scratch = array<i32: 0, 128>} : !a -> !b
}

// A store waits for the loads from its own buffer, and for no others.
// CHECK-LABEL: tile.kernel
// CHECK: tile.load
// CHECK-NEXT: tile.store %arg1
// CHECK-NEXT: tile.barrier
// CHECK-NEXT: tile.store %arg0
tile.kernel arch 90 warps 2 {
^bb0(%p: !tile.ptr<f32>, %q: !tile.ptr<f32>):
  %0 = tile.load %p : !tile.ptr<f32>
  tile.store %q, %0 : !tile.ptr<f32>
  tile.store %p, %0 : !tile.ptr<f32>
}

// A carried pointer may point into any buffer that is yielded to it.
// CHECK-LABEL: tile.kernel
// CHECK: tile.barrier
// CHECK-NEXT: tile.store
tile.kernel arch 90 warps 2 {
^bb0(%p: !tile.ptr<f32>, %q: !tile.ptr<f32>, %from: i32, %to: i32):
  %0 = tile.load %p : !tile.ptr<f32>
  %last = scf.for %i = %from to %to step %from iter_args(%at = %q) -> !tile.ptr<f32> : i32 {
    scf.yield %p : !tile.ptr<f32>
  }
  tile.store %last, %0 : !tile.ptr<f32>
}

// What follows a branch may follow either side, or what came before it.
// CHECK-LABEL: tile.kernel
// CHECK: scf.if
// CHECK-NEXT: tile.convert_layout {{.*}}
// CHECK-NEXT: }
// CHECK-NEXT: tile.barrier
// CHECK-NEXT: tile.convert_layout
tile.kernel arch 90 warps 2 {
^bb0(%x: !a, %c: i1):
  %0 = tile.convert_layout %x {tile.scratch = array<i32: 0, 128>} : !a -> !b
  scf.if %c {
    %1 = tile.convert_layout %x {tile.scratch = array<i32: 128, 256>} : !a -> !b
  }
  %2 = tile.convert_layout %x {tile.scratch = array<i32: 0, 128>} : !a -> !b
}

// A `while` follows itself too, and passes pointers on.
// CHECK-LABEL: tile.kernel
// CHECK: scf.condition
// CHECK: tile.barrier
// CHECK-NEXT: tile.convert_layout
// CHECK: tile.barrier
// CHECK-NEXT: tile.atomic
tile.kernel arch 90 warps 2 {
^bb0(%x: !a, %c: i1, %p: !tile.ptr<f32>, %q: !tile.ptr<f32>):
  %0 = tile.load %p : !tile.ptr<f32>
  %last = scf.while (%at = %q) : (!tile.ptr<f32>) -> !tile.ptr<f32> {
    scf.condition(%c) %at : !tile.ptr<f32>
  } do {
  ^bb0(%at: !tile.ptr<f32>):
    %1 = tile.convert_layout %x {tile.scratch = array<i32: 0, 128>} : !a -> !b
    scf.yield %p : !tile.ptr<f32>
  }
  tile.atomic add %last, %0 : !tile.ptr<f32>
}
