// RUN: tile-opt %s --split-input-file --tile-insert-barriers | FileCheck %s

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

// -----

// A buffer is read after all have written it, and on the next trip written after
// all have read it. Two reads need nothing between them.
// CHECK-LABEL: tile.kernel
// CHECK: tile.allocate
// CHECK-NEXT: tile.barrier
// CHECK-NEXT: tile.write_shared
// CHECK-NEXT: tile.barrier
// CHECK-NEXT: tile.read_shared
// CHECK-NEXT: tile.read_shared
!tile1d = tensor<64xf32, #tile.layout<registers = [], lanes = [1, 2, 4, 8, 16], warps = [32]>>
!buffer = !tile.buffer<1 x tensor<64xf32>>
tile.kernel arch 90 warps 2 {
^bb0(%x: !tile1d, %n: i32):
  scf.for %i = %n to %n step %n : i32 {
    %a = tile.allocate at 0 : !buffer
    tile.write_shared %a, %x slots [1, 2, 4, 8, 16, 32] : !buffer, !tile1d
    %0 = tile.read_shared %a slots [1, 2, 4, 8, 16, 32] : !buffer -> !tile1d
    %1 = tile.read_shared %a slots [1, 2, 4, 8, 16, 32] : !buffer -> !tile1d
  }
}

// -----

// A pipelined trip needs one barrier, after its wait.
// CHECK-LABEL: tile.kernel
// CHECK: tile.wait_copies
// CHECK-NEXT: tile.barrier
// CHECK-NEXT: tile.copy_async
// CHECK-NEXT: tile.commit_copies
// CHECK-NEXT: tile.read_shared
#layout = #tile.layout<registers = [], lanes = [1, 2, 4, 8, 16], warps = [32]>
!pointers = tensor<64x!tile.ptr<f32>, #layout>
!ring = !tile.buffer<2 x tensor<64xf32>>
tile.kernel arch 90 warps 2 {
^bb0(%p: !pointers, %n: i32, %on: i1):
  %ring = tile.allocate at 0 : !ring
  scf.for %i = %n to %n step %n : i32 {
    tile.wait_copies %ring pending 0 : !ring
    tile.copy_async %ring[%i], %p if %on slots [1, 2, 4, 8, 16, 32] : !ring, !pointers
    tile.commit_copies
    %0 = tile.read_shared %ring[%n] slots [1, 2, 4, 8, 16, 32] : !ring -> tensor<64xf32, #layout>
  }
}
