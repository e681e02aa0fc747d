// RUN: tile-opt %s --split-input-file --tile-coalesce --tile-assign-layouts | FileCheck %s

// Lanes go down the columns of a column-major tile, 16 bytes apart.
// CHECK: #[[$COLUMNS:.*]] = #tile.layout<registers = [16, 32, 64], lanes = [128, 1, 2, 4, 8], warps = []>
// CHECK-LABEL: tile.kernel
// CHECK: tile.load {{.*}}, #[[$COLUMNS]]>
tile.kernel arch 90 warps 1 divisors [8] {
^bb0(%p: !tile.ptr<f16>):
  %0 = tile.range 0 : tensor<256xi32>
  %1 = tile.reshape %0 : tensor<256xi32> -> tensor<16x16xi32>
  %2 = tile.transpose %1 order [1, 0] : tensor<16x16xi32> -> tensor<16x16xi32>
  %3 = tile.splat %p : tensor<16x16x!tile.ptr<f16>>
  %4 = tile.addptr %3, %2 : tensor<16x16x!tile.ptr<f16>>, tensor<16x16xi32>
  %5 = tile.load %4 : tensor<16x16x!tile.ptr<f16>>
}

// -----

// Without alignment, neighbouring lanes take neighbouring elements.
// CHECK: #[[$SINGLE:.*]] = #tile.layout<registers = [32, 64], lanes = [1, 2, 4, 8, 16], warps = []>
// CHECK-LABEL: tile.kernel
// CHECK: tile.load {{.*}}, #[[$SINGLE]]>
tile.kernel arch 90 warps 1 divisors [4] {
^bb0(%p: !tile.ptr<f32>):
  %0 = tile.range 1 : tensor<128xi32>
  %1 = tile.splat %p : tensor<128x!tile.ptr<f32>>
  %2 = tile.addptr %1, %0 : tensor<128x!tile.ptr<f32>>, tensor<128xi32>
  %3 = tile.load %2 : tensor<128x!tile.ptr<f32>>
}

// -----

// A store of f32 takes the longer runs of a load of bytes, so the tile stays put.
// CHECK: #[[$LONG:.*]] = #tile.layout<registers = [1, 2, 4, 8], lanes = [16, 32, 64, 128, 256], warps = []>
// CHECK-LABEL: tile.kernel
// CHECK: tile.load {{.*}}, #[[$LONG]]>
// CHECK: %[[WIDE:.*]] = tile.cast
// CHECK: tile.store %{{.*}}, %[[WIDE]] : {{.*}}, #[[$LONG]]>
tile.kernel arch 90 warps 1 divisors [16, 4] {
^bb0(%p: !tile.ptr<i8>, %q: !tile.ptr<f32>):
  %0 = tile.range 0 : tensor<512xi32>
  %1 = tile.splat %p : tensor<512x!tile.ptr<i8>>
  %2 = tile.addptr %1, %0 : tensor<512x!tile.ptr<i8>>, tensor<512xi32>
  %3 = tile.load %2 : tensor<512x!tile.ptr<i8>>
  %4 = tile.cast %3 : tensor<512xi8> -> tensor<512xf32>
  %5 = tile.splat %q : tensor<512x!tile.ptr<f32>>
  %6 = tile.addptr %5, %0 : tensor<512x!tile.ptr<f32>>, tensor<512xi32>
  tile.store %6, %4 : tensor<512x!tile.ptr<f32>>
}
