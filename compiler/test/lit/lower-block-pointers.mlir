// RUN: tile-opt %s --split-input-file --tile-lower-block-pointers | FileCheck %s

// A checked axis is tested at both ends, and the padding becomes `other`.
// CHECK-LABEL: tile.kernel
// CHECK: %[[INDEX:.*]] = arith.addi {{.*}} : tensor<8xi64>
// CHECK: %[[OFFSETS:.*]] = arith.muli %[[INDEX]]
// CHECK: %[[POINTERS:.*]] = tile.addptr %{{.*}}, %[[OFFSETS]]
// CHECK: %[[LOW:.*]] = arith.cmpi sge, %[[INDEX]]
// CHECK: %[[HIGH:.*]] = arith.cmpi slt, %[[INDEX]]
// CHECK: %[[MASK:.*]] = arith.andi %[[LOW]], %[[HIGH]]
// CHECK: %[[NAN:.*]] = arith.constant dense<0x7FC00000>
// CHECK: tile.load %[[POINTERS]] mask %[[MASK]] other %[[NAN]]
tile.kernel arch 90 warps 1 {
^bb0(%p: !tile.ptr<f32>, %n: i32, %stride: i32, %first: i32):
  %b = tile.block_ptr %p shape [%n] strides [%stride] offsets [%first]
      : !tile.ptr<f32> -> !tile.block<tensor<8xf32>>
  %0 = tile.load_block %b check [0] pad nan : !tile.block<tensor<8xf32>>
}

// -----

// A loop carries the parts of a block pointer, and `advance` moves the offset.
// CHECK-LABEL: tile.kernel
// CHECK: scf.for {{.*}}, %[[OFFSET:[a-z0-9]*]] = %{{[0-9]*}}) -> (!tile.ptr<f32>, i64, i64, i64)
// CHECK-NOT: mask
// CHECK: %[[NEXT:.*]] = arith.addi %[[OFFSET]], %{{.*}} : i64
// CHECK: scf.yield {{.*}}, %[[NEXT]] :
// CHECK-NOT: !tile.block
tile.kernel arch 90 warps 1 {
^bb0(%p: !tile.ptr<f32>, %n: i32, %step: i32, %x: tensor<8xf32>):
  %b = tile.block_ptr %p shape [%n] strides [%n] offsets [%n]
      : !tile.ptr<f32> -> !tile.block<tensor<8xf32>>
  %last = scf.for %i = %step to %n step %step iter_args(%at = %b) -> !tile.block<tensor<8xf32>> : i32 {
    tile.store_block %at, %x check [] : !tile.block<tensor<8xf32>>
    %next = tile.advance %at offsets [%step] : !tile.block<tensor<8xf32>>
    scf.yield %next : !tile.block<tensor<8xf32>>
  }
}

// -----

// A load through a descriptor checks every axis, and pads with zeros.
// CHECK-LABEL: tile.kernel
// CHECK-COUNT-4: arith.cmpi
// CHECK: %[[ZEROS:.*]] = arith.constant dense<0.0
// CHECK: tile.load {{.*}} mask {{.*}} other %[[ZEROS]]
tile.kernel arch 90 warps 1 {
^bb0(%p: !tile.ptr<f32>, %n: i32):
  %d = tile.block_ptr %p shape [%n, %n] strides [%n, %n] offsets [%n, %n]
      : !tile.ptr<f32> -> !tile.block<tensor<8x8xf32>>
  %0 = tile.load_desc %d offsets [%n, %n] : !tile.block<tensor<8x8xf32>>
}
