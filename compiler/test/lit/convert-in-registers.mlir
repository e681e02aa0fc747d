// RUN: tile-opt %s --split-input-file --tile-use-tensor-cores --tile-convert-in-registers --tile-assign-layouts --tile-convert-in-registers --tile-allocate-shared | FileCheck %s

// With whole rows in each warp, an f16 result lies as the next dot needs it.
// CHECK-LABEL: tile.kernel
// CHECK: tile.dot {{.*}} mma by_rows
// CHECK-NEXT: %[[NARROW:.*]] = tile.cast
// CHECK: tile.dot %[[NARROW]], {{.*}} mma by_rows
tile.kernel arch 80 warps 2 {
  %a = arith.constant dense<1.0> : tensor<32x32xf16>
  %c = arith.constant dense<2.0> : tensor<32x32xf32>
  %0 = tile.dot %a, %a, %c : tensor<32x32xf16>, tensor<32x32xf16> -> tensor<32x32xf32>
  %1 = tile.cast %0 : tensor<32x32xf32> -> tensor<32x32xf16>
  %2 = tile.dot %1, %a, %c : tensor<32x32xf16>, tensor<32x32xf16> -> tensor<32x32xf32>
}

// -----

// A tf32 operand has its columns in other lanes, so it takes shuffles, and no
// scratch.
// CHECK-LABEL: tile.kernel
// CHECK: %[[LEFT:.*]] = arith.negf
// CHECK-NEXT: tile.convert_layout %[[LEFT]] in_warp :
tile.kernel arch 80 warps 2 {
  %a = arith.constant dense<1.0> : tensor<32x32xf32>
  %c = arith.constant dense<2.0> : tensor<32x32xf32>
  %0 = tile.dot %a, %a, %c tf32 : tensor<32x32xf32>, tensor<32x32xf32> -> tensor<32x32xf32>
  %1 = arith.negf %0 : tensor<32x32xf32>
  %2 = tile.dot %1, %a, %c tf32 : tensor<32x32xf32>, tensor<32x32xf32> -> tensor<32x32xf32>
}

// -----

// With too few rows, warps share them, and the result goes through scratch.
// CHECK-LABEL: tile.kernel
// CHECK-NOT: by_rows
// CHECK: %[[NARROW:.*]] = tile.cast
// CHECK-NEXT: tile.convert_layout %[[NARROW]] {tile.scratch
tile.kernel arch 80 warps 4 {
  %a = arith.constant dense<1.0> : tensor<32x32xf16>
  %c = arith.constant dense<2.0> : tensor<32x32xf32>
  %0 = tile.dot %a, %a, %c : tensor<32x32xf16>, tensor<32x32xf16> -> tensor<32x32xf32>
  %1 = tile.cast %0 : tensor<32x32xf32> -> tensor<32x32xf16>
  %2 = tile.dot %1, %a, %c : tensor<32x32xf16>, tensor<32x32xf16> -> tensor<32x32xf32>
}
