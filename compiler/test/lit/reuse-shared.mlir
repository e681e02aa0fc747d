// RUN: tile-opt %s --split-input-file --tile-allocate-shared --tile-reuse-shared | FileCheck %s

// A buffer takes the bytes of one that is dead, and so does scratch.
// CHECK-LABEL: tile.kernel arch 90 warps 2 shared 256
// CHECK-COUNT-2: tile.allocate at 0
// CHECK: tile.flip {{.*}} {tile.scratch = array<i32: 0, 256>}
!tile1d = tensor<64xf32, #tile.layout<registers = [], lanes = [1, 2, 4, 8, 16], warps = [32]>>
!buffer = !tile.buffer<1 x tensor<64xf32>>
tile.kernel arch 90 warps 2 {
^bb0(%x: !tile1d, %n: i32):
  %a = tile.allocate : !buffer
  tile.write_shared %a, %x slots [1, 2, 4, 8, 16, 32] : !buffer, !tile1d
  %0 = tile.read_shared %a slots [1, 2, 4, 8, 16, 32] : !buffer -> !tile1d
  %b = tile.allocate : !buffer
  tile.write_shared %b, %x slots [1, 2, 4, 8, 16, 32] : !buffer, !tile1d
  %1 = tile.read_shared %b slots [1, 2, 4, 8, 16, 32] : !buffer -> !tile1d
  %2 = tile.flip %x axis 0 : !tile1d
}

// -----

// One that a loop reads lives until the loop ends.
// CHECK-LABEL: tile.kernel arch 90 warps 2 shared 512
// CHECK: tile.allocate at 0
// CHECK: scf.for
// CHECK: tile.allocate at 256
// CHECK: }
// CHECK-NEXT: tile.allocate at 0
!tile1d = tensor<64xf32, #tile.layout<registers = [], lanes = [1, 2, 4, 8, 16], warps = [32]>>
!buffer = !tile.buffer<1 x tensor<64xf32>>
tile.kernel arch 90 warps 2 {
^bb0(%x: !tile1d, %n: i32):
  %a = tile.allocate : !buffer
  tile.write_shared %a, %x slots [1, 2, 4, 8, 16, 32] : !buffer, !tile1d
  scf.for %i = %n to %n step %n : i32 {
    %0 = tile.read_shared %a slots [1, 2, 4, 8, 16, 32] : !buffer -> !tile1d
    %b = tile.allocate : !buffer
    tile.write_shared %b, %x slots [1, 2, 4, 8, 16, 32] : !buffer, !tile1d
  }
  %c = tile.allocate : !buffer
  tile.write_shared %c, %x slots [1, 2, 4, 8, 16, 32] : !buffer, !tile1d
}
