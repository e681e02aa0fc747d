// RUN: tile-opt %s --split-input-file --canonicalize | FileCheck %s

// Constants pass through views and integer casts: 300 keeps its low byte.
// CHECK-LABEL: tile.kernel
// CHECK: %[[C:.*]] = arith.constant dense<44> : tensor<4x8xi8>
// CHECK-NEXT: tile.store %arg0, %[[C]] :
tile.kernel arch 90 warps 1 {
^bb0(%p: tensor<4x8x!tile.ptr<i8>>):
  %c = arith.constant 300 : i32
  %0 = tile.splat %c : tensor<8xi32>
  %1 = tile.expand %0 axis 0 : tensor<8xi32> -> tensor<1x8xi32>
  %2 = tile.broadcast %1 : tensor<1x8xi32> -> tensor<4x8xi32>
  %3 = tile.cast %2 : tensor<4x8xi32> -> tensor<4x8xi8>
  tile.store %p, %3 : tensor<4x8x!tile.ptr<i8>>
}

// -----

// A cast that saturates is left to the lowering.
// CHECK-LABEL: tile.kernel
// CHECK: tile.cast
tile.kernel arch 90 warps 1 {
^bb0(%p: !tile.ptr<f8E4M3FN>):
  %c = arith.constant 1000.0 : f32
  %0 = tile.cast %c : f32 -> f8E4M3FN
  tile.store %p, %0 : !tile.ptr<f8E4M3FN>
}

// -----

// Two transposes are one.
// CHECK-LABEL: tile.kernel
// CHECK: %[[T:.*]] = tile.transpose %arg1 order [1, 2, 0]
// CHECK-NEXT: tile.store %arg0, %[[T]]
tile.kernel arch 90 warps 1 {
^bb0(%p: tensor<4x8x2x!tile.ptr<f32>>, %x: tensor<2x4x8xf32>):
  %0 = tile.transpose %x order [1, 0, 2] : tensor<2x4x8xf32> -> tensor<4x2x8xf32>
  %1 = tile.transpose %0 order [0, 2, 1] : tensor<4x2x8xf32> -> tensor<4x8x2xf32>
  tile.store %p, %1 : tensor<4x8x2x!tile.ptr<f32>>
}

// -----

// Constant masks go, and so do the accesses that they switch off.
// CHECK-LABEL: tile.kernel
// CHECK: %[[X:.*]] = tile.load %arg0 :
// CHECK-NEXT: %[[SUM:.*]] = arith.addf %[[X]], %arg2
// CHECK-NEXT: tile.store %arg1, %[[SUM]] :
// CHECK-NOT: tile.store
tile.kernel arch 90 warps 1 {
^bb0(%p: !tile.ptr<f32>, %q: !tile.ptr<f32>, %other: f32):
  %true = arith.constant true
  %false = arith.constant false
  %0 = tile.load %p mask %true other %other : !tile.ptr<f32>
  %1 = tile.load %p mask %false other %other : !tile.ptr<f32>
  %2 = arith.addf %0, %1 : f32
  tile.store %q, %2 mask %true : !tile.ptr<f32>
  tile.store %p, %2 mask %false : !tile.ptr<f32>
}

// -----

// A conversion moves up through a view, and into the range behind it.
// CHECK-LABEL: tile.kernel
// CHECK-NOT: tile.convert_layout
// CHECK: tile.range
// CHECK-NEXT: tile.expand
// CHECK-NEXT: tile.store
#up = #tile.layout<registers = [], lanes = [1, 2, 4, 8, 16], warps = []>
#down = #tile.layout<registers = [], lanes = [16, 8, 4, 2, 1], warps = []>
tile.kernel arch 90 warps 1 {
^bb0(%p: tensor<32x1x!tile.ptr<i32>, #down>):
  %0 = tile.range 0 : tensor<32xi32, #up>
  %1 = tile.expand %0 axis 1 : tensor<32xi32, #up> -> tensor<32x1xi32, #up>
  %2 = tile.convert_layout %1 : tensor<32x1xi32, #up> -> tensor<32x1xi32, #down>
  tile.store %p, %2 : tensor<32x1x!tile.ptr<i32>, #down>
}

// -----

// An unsigned constant is widened with zeros. Flips and reshapes undo each other.
// CHECK-LABEL: tile.kernel
// CHECK: %[[C:.*]] = arith.constant 255 : i32
// CHECK-NEXT: tile.store %arg0, %[[C]] :
// CHECK-NEXT: tile.store %arg1, %arg2 :
tile.kernel arch 90 warps 1 {
^bb0(%p: !tile.ptr<i32>, %q: tensor<8x!tile.ptr<f32>>, %x: tensor<8xf32>):
  %c = arith.constant -1 : i8
  %0 = tile.cast %c unsigned : i8 -> i32
  tile.store %p, %0 : !tile.ptr<i32>
  %1 = tile.reshape %x : tensor<8xf32> -> tensor<2x4xf32>
  %2 = tile.flip %1 axis 1 : tensor<2x4xf32>
  %3 = tile.flip %2 axis 1 : tensor<2x4xf32>
  %4 = tile.reshape %3 : tensor<2x4xf32> -> tensor<8xf32>
  tile.store %q, %4 : tensor<8x!tile.ptr<f32>>
}
