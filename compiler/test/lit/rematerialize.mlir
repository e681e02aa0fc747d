// RUN: tile-opt %s --split-input-file --tile-rematerialize | FileCheck %s

// Offsets are made once for each layout, and the conversion goes.
// CHECK-LABEL: tile.kernel
// CHECK-COUNT-2: tile.range
// CHECK-COUNT-2: arith.muli
// CHECK-NOT: tile.convert_layout
#a = #tile.layout<registers = [1], lanes = [2, 4, 8, 16, 32], warps = [64]>
#b = #tile.layout<registers = [64], lanes = [1, 2, 4, 8, 16], warps = [32]>
tile.kernel arch 90 warps 2 {
^bb0(%p: tensor<128x!tile.ptr<i32>, #a>, %q: tensor<128x!tile.ptr<i32>, #b>):
  %0 = tile.range 0 : tensor<128xi32, #a>
  %1 = arith.muli %0, %0 : tensor<128xi32, #a>
  tile.store %p, %1 : tensor<128x!tile.ptr<i32>, #a>
  %2 = tile.convert_layout %1 : tensor<128xi32, #a> -> tensor<128xi32, #b>
  tile.store %q, %2 : tensor<128x!tile.ptr<i32>, #b>
}

// -----

// A costly function is computed once, and converted.
// CHECK-LABEL: tile.kernel
// CHECK: math.exp
// CHECK-NEXT: tile.convert_layout
#a = #tile.layout<registers = [1], lanes = [2, 4, 8, 16, 32], warps = [64]>
#b = #tile.layout<registers = [64], lanes = [1, 2, 4, 8, 16], warps = [32]>
tile.kernel arch 90 warps 2 {
^bb0(%x: f32, %q: tensor<128x!tile.ptr<f32>, #b>):
  %0 = tile.splat %x : tensor<128xf32, #a>
  %1 = math.exp %0 : tensor<128xf32, #a>
  %2 = tile.convert_layout %1 : tensor<128xf32, #a> -> tensor<128xf32, #b>
  tile.store %q, %2 : tensor<128x!tile.ptr<f32>, #b>
}
