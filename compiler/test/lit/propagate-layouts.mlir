// RUN: tile-opt %s --split-input-file --tile-use-tensor-cores --tile-assign-layouts --tile-propagate-layouts | FileCheck %s

// An accumulator keeps the tensor cores' layout round its loop, and is converted
// once, for the store.
// CHECK-LABEL: tile.kernel
// CHECK: scf.for {{.*}} iter_args(%[[SUM:.*]] = %{{.*}}) -> (tensor<16x16xf32, #[[MMA:[a-z0-9]*]]>)
// CHECK: %[[NEXT:.*]] = tile.dot %{{.*}}, %{{.*}}, %[[SUM]] mma {{.*}} -> tensor<16x16xf32, #[[MMA]]>
// CHECK-NEXT: scf.yield %[[NEXT]]
// CHECK: tile.convert_layout
// CHECK-NEXT: tile.store
tile.kernel arch 80 warps 1 {
^bb0(%n: i32, %p: !tile.ptr<f32>):
  %a = arith.constant dense<1.0> : tensor<16x16xf16>
  %c = arith.constant dense<2.0> : tensor<16x16xf32>
  %r = scf.for %i = %n to %n step %n iter_args(%sum = %c) -> tensor<16x16xf32> : i32 {
    %0 = tile.dot %a, %a, %sum : tensor<16x16xf16>, tensor<16x16xf16> -> tensor<16x16xf32>
    scf.yield %0 : tensor<16x16xf32>
  }
  %to = tile.splat %p : tensor<16x16x!tile.ptr<f32>>
  tile.store %to, %r : tensor<16x16x!tile.ptr<f32>>
}

// -----

// Row sums are broadcast back in the layout that they came from, and stored from
// where they are.
// CHECK-LABEL: tile.kernel
// CHECK: tile.dot
// CHECK-NEXT: %[[SUMS:.*]] = tile.reduce
// CHECK-NOT: tile.convert_layout
// CHECK: arith.subf
// CHECK: tile.store %{{.*}}, %[[SUMS]] :
tile.kernel arch 80 warps 1 {
^bb0(%p: !tile.ptr<f32>):
  %a = arith.constant dense<1.0> : tensor<16x16xf16>
  %c = arith.constant dense<2.0> : tensor<16x16xf32>
  %0 = tile.dot %a, %a, %c : tensor<16x16xf16>, tensor<16x16xf16> -> tensor<16x16xf32>
  %1 = tile.reduce %0 axis 1 : tensor<16x16xf32> -> tensor<16xf32> {
  ^bb0(%x: f32, %y: f32):
    %z = arith.addf %x, %y : f32
    tile.yield %z : f32
  }
  %2 = tile.expand %1 axis 1 : tensor<16xf32> -> tensor<16x1xf32>
  %3 = tile.broadcast %2 : tensor<16x1xf32> -> tensor<16x16xf32>
  %4 = arith.subf %0, %3 : tensor<16x16xf32>
  %to = tile.splat %p : tensor<16x!tile.ptr<f32>>
  tile.store %to, %1 : tensor<16x!tile.ptr<f32>>
}
