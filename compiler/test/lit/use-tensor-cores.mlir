// RUN: tile-opt %s --split-input-file --tile-use-tensor-cores | FileCheck %s

// Each dtype needs 32 bytes of depth.
// CHECK-LABEL: tile.kernel
// CHECK: tile.dot {{.*}} mma : tensor<16x16xbf16>
// CHECK: tile.dot {{.*}} tf32 mma : tensor<16x8xf32>
// CHECK: tile.dot {{.*}} mma : tensor<16x32xi8>
// CHECK: tile.dot {{.*}} mma : tensor<16x32xf8E4M3FN>
tile.kernel arch 89 warps 1 {
  %c = arith.constant dense<0.0> : tensor<16x8xf32>
  %i = arith.constant dense<0> : tensor<16x8xi32>
  %half_a = arith.constant dense<1.0> : tensor<16x16xbf16>
  %half_b = arith.constant dense<1.0> : tensor<16x8xbf16>
  %half = tile.dot %half_a, %half_b, %c : tensor<16x16xbf16>, tensor<16x8xbf16> -> tensor<16x8xf32>
  %narrowed_a = arith.constant dense<1.0> : tensor<16x8xf32>
  %narrowed_b = arith.constant dense<1.0> : tensor<8x8xf32>
  %narrowed = tile.dot %narrowed_a, %narrowed_b, %c tf32 : tensor<16x8xf32>, tensor<8x8xf32> -> tensor<16x8xf32>
  %bytes_a = arith.constant dense<1> : tensor<16x32xi8>
  %bytes_b = arith.constant dense<1> : tensor<32x8xi8>
  %bytes = tile.dot %bytes_a, %bytes_b, %i : tensor<16x32xi8>, tensor<32x8xi8> -> tensor<16x8xi32>
  %fp8_a = arith.constant dense<1.0> : tensor<16x32xf8E4M3FN>
  %fp8_b = arith.constant dense<1.0> : tensor<32x8xf8E4M3FN>
  %fp8 = tile.dot %fp8_a, %fp8_b, %c : tensor<16x32xf8E4M3FN>, tensor<32x8xf8E4M3FN> -> tensor<16x8xf32>
}

// -----

// Full f32, f64 and shallow products stay off them.
// CHECK-LABEL: tile.kernel
// CHECK-NOT: mma
tile.kernel arch 90 warps 1 {
  %c = arith.constant dense<0.0> : tensor<16x8xf32>
  %i = arith.constant dense<0> : tensor<16x8xi32>
  %d = arith.constant dense<0.0> : tensor<16x8xf64>
  %full_a = arith.constant dense<1.0> : tensor<16x32xf32>
  %full_b = arith.constant dense<1.0> : tensor<32x8xf32>
  %full = tile.dot %full_a, %full_b, %c : tensor<16x32xf32>, tensor<32x8xf32> -> tensor<16x8xf32>
  %double_a = arith.constant dense<1.0> : tensor<16x32xf64>
  %double_b = arith.constant dense<1.0> : tensor<32x8xf64>
  %double = tile.dot %double_a, %double_b, %d : tensor<16x32xf64>, tensor<32x8xf64> -> tensor<16x8xf64>
  %shallow_a = arith.constant dense<1> : tensor<16x16xi8>
  %shallow_b = arith.constant dense<1> : tensor<16x8xi8>
  %shallow = tile.dot %shallow_a, %shallow_b, %i : tensor<16x16xi8>, tensor<16x8xi8> -> tensor<16x8xi32>
}

// -----

// sm_80 widens fp8.
// CHECK-LABEL: tile.kernel
// CHECK-COUNT-2: tile.cast {{.*}}xf16>
// CHECK-NEXT: tile.dot {{.*}} mma : tensor<16x32xf16>
tile.kernel arch 80 warps 1 {
  %c = arith.constant dense<0.0> : tensor<16x8xf32>
  %fp8_a = arith.constant dense<1.0> : tensor<16x32xf8E5M2>
  %fp8_b = arith.constant dense<1.0> : tensor<32x8xf8E5M2>
  %fp8 = tile.dot %fp8_a, %fp8_b, %c : tensor<16x32xf8E5M2>, tensor<32x8xf8E5M2> -> tensor<16x8xf32>
}

// -----

// So does any architecture before PTX 8.4.
// CHECK-LABEL: tile.kernel
// CHECK: tile.dot {{.*}} mma : tensor<16x32xf16>
tile.kernel arch 90 warps 1 ptx 81 {
  %c = arith.constant dense<0.0> : tensor<16x8xf32>
  %fp8_a = arith.constant dense<1.0> : tensor<16x32xf8E5M2>
  %fp8_b = arith.constant dense<1.0> : tensor<32x8xf8E5M2>
  %fp8 = tile.dot %fp8_a, %fp8_b, %c : tensor<16x32xf8E5M2>, tensor<32x8xf8E5M2> -> tensor<16x8xf32>
}

// -----

// The tensor cores of sm_75 take f16 and int8, but no bf16 or tf32.
// CHECK-LABEL: tile.kernel
// CHECK: tile.dot {{.*}} mma : tensor<16x16xf16>
// CHECK: tile.dot {{.*}} mma : tensor<16x32xi8>
// CHECK-NOT: mma
tile.kernel arch 75 warps 1 {
  %c = arith.constant dense<0.0> : tensor<16x8xf32>
  %i = arith.constant dense<0> : tensor<16x8xi32>
  %half_a = arith.constant dense<1.0> : tensor<16x16xf16>
  %half_b = arith.constant dense<1.0> : tensor<16x8xf16>
  %half = tile.dot %half_a, %half_b, %c : tensor<16x16xf16>, tensor<16x8xf16> -> tensor<16x8xf32>
  %bytes_a = arith.constant dense<1> : tensor<16x32xi8>
  %bytes_b = arith.constant dense<1> : tensor<32x8xi8>
  %bytes = tile.dot %bytes_a, %bytes_b, %i : tensor<16x32xi8>, tensor<32x8xi8> -> tensor<16x8xi32>
  %brain_a = arith.constant dense<1.0> : tensor<16x16xbf16>
  %brain_b = arith.constant dense<1.0> : tensor<16x8xbf16>
  %brain = tile.dot %brain_a, %brain_b, %c : tensor<16x16xbf16>, tensor<16x8xbf16> -> tensor<16x8xf32>
  %narrowed_a = arith.constant dense<1.0> : tensor<16x8xf32>
  %narrowed_b = arith.constant dense<1.0> : tensor<8x8xf32>
  %narrowed = tile.dot %narrowed_a, %narrowed_b, %c tf32 : tensor<16x8xf32>, tensor<8x8xf32> -> tensor<16x8xf32>
}
