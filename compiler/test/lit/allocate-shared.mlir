// RUN: tile-opt %s --split-input-file --tile-allocate-shared | FileCheck %s

// Neighbours take turns between two places. Renaming registers needs none.
// CHECK-LABEL: tile.kernel arch 90 warps 1 shared 1024
// CHECK: tile.convert_layout %arg0 {tile.scratch = array<i32: 0, 512>}
// CHECK: tile.convert_layout %arg0 :
// CHECK: tile.convert_layout %arg0 {tile.scratch = array<i32: 512, 1024>}
// CHECK: tile.convert_layout %arg0 {tile.scratch = array<i32: 0, 512>}
!from = tensor<128xf32, #tile.layout<registers = [1, 2], lanes = [4, 8, 16, 32, 64], warps = []>>
!renamed = tensor<128xf32, #tile.layout<registers = [2, 1], lanes = [4, 8, 16, 32, 64], warps = []>>
!moved = tensor<128xf32, #tile.layout<registers = [32, 64], lanes = [1, 2, 4, 8, 16], warps = []>>
tile.kernel arch 90 warps 1 {
^bb0(%x: !from):
  %0 = tile.convert_layout %x : !from -> !moved
  %1 = tile.convert_layout %x : !from -> !renamed
  %2 = tile.convert_layout %x : !from -> !moved
  %3 = tile.convert_layout %x : !from -> !moved
}

// -----

// A reduction needs scratch only when its axis crosses warps: here 32 partial
// sums from each of two.
// CHECK-LABEL: tile.kernel
// CHECK: tile.reduce %arg0 axis 1 :
// CHECK: tile.reduce %arg0 axis 0 {tile.scratch = array<i32: 0, 256>}
!tile2d = tensor<2x32xf32, #tile.layout<registers = [], lanes = [1, 2, 4, 8, 16], warps = [32]>>
!rows = tensor<2xf32, #tile.layout<registers = [], lanes = [0, 0, 0, 0, 0], warps = [1]>>
!columns = tensor<32xf32, #tile.layout<registers = [], lanes = [1, 2, 4, 8, 16], warps = [0]>>
tile.kernel arch 90 warps 2 {
^bb0(%x: !tile2d):
  %0 = tile.reduce %x axis 1 : !tile2d -> !rows {
  ^bb0(%a: f32, %b: f32):
    %c = arith.addf %a, %b : f32
    tile.yield %c : f32
  }
  %1 = tile.reduce %x axis 0 : !tile2d -> !columns {
  ^bb0(%a: f32, %b: f32):
    %c = arith.addf %a, %b : f32
    tile.yield %c : f32
  }
}

// -----

// Operands of 256 KiB go in rounds.
// CHECK-LABEL: tile.kernel arch 90 warps 4 shared 32768
!matrix = tensor<128x128xf64>
tile.kernel arch 90 warps 4 {
^bb0(%x: !matrix):
  %0 = tile.dot %x, %x, %x : !matrix, !matrix -> !matrix
}

// -----

// So does a flip. A gather always stages its source.
// CHECK-LABEL: tile.kernel
// CHECK: tile.flip %arg0 axis 1 :
// CHECK: tile.flip %arg0 axis 0 {tile.scratch = array<i32: 0, 256>}
// CHECK: tile.gather %arg0, %arg0 axis 1 {tile.scratch = array<i32: 256, 512>}
!tile2d = tensor<2x32xi32, #tile.layout<registers = [], lanes = [1, 2, 4, 8, 16], warps = [32]>>
tile.kernel arch 90 warps 2 {
^bb0(%x: !tile2d):
  %0 = tile.flip %x axis 1 : !tile2d
  %1 = tile.flip %x axis 0 : !tile2d
  %2 = tile.gather %x, %x axis 1 : !tile2d, !tile2d -> !tile2d
}
