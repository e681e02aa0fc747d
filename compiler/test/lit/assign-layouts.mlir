// RUN: tile-opt %s --split-input-file --tile-use-tensor-cores --tile-assign-layouts | FileCheck %s

// The worked example of Layout.h. Row sums are broadcast again for nothing, and
// a transposed tile is converted only when it is stored.
// CHECK-DAG: #[[$BLOCKED:.*]] = #tile.layout<registers = [1], lanes = [2, 4, 8, 16, 32], warps = [64]>
// CHECK-DAG: #[[$SUMS:.*]] = #tile.layout<registers = [], lanes = [0, 0, 0, 1, 2], warps = [4]>
// CHECK-DAG: #[[$TURNED:.*]] = #tile.layout<registers = [8], lanes = [16, 32, 64, 1, 2], warps = [4]>
// CHECK-LABEL: tile.kernel
// CHECK: tile.load {{.*}}, #[[$BLOCKED]]>
// CHECK-NEXT: tile.reduce {{.*}} -> tensor<8xf32, #[[$SUMS]]>
// CHECK-NOT: tile.convert_layout
// CHECK: tile.expand {{.*}} -> tensor<8x1xf32, #[[$SUMS]]>
// CHECK-NEXT: tile.broadcast {{.*}} -> tensor<8x16xf32, #[[$BLOCKED]]>
// CHECK-NEXT: tile.transpose {{.*}} -> tensor<16x8xf32, #[[$TURNED]]>
// CHECK-NEXT: tile.splat
// CHECK-NEXT: tile.convert_layout {{.*}} -> tensor<16x8xf32, #[[$BLOCKED]]>
// CHECK-NEXT: tile.store
tile.kernel arch 90 warps 2 {
^bb0(%p: !tile.ptr<f32>):
  %from = tile.splat %p : tensor<8x16x!tile.ptr<f32>>
  %0 = tile.load %from : tensor<8x16x!tile.ptr<f32>>
  %1 = tile.reduce %0 axis 1 : tensor<8x16xf32> -> tensor<8xf32> {
  ^bb0(%a: f32, %b: f32):
    %c = arith.addf %a, %b : f32
    tile.yield %c : f32
  }
  %2 = tile.expand %1 axis 1 : tensor<8xf32> -> tensor<8x1xf32>
  %3 = tile.broadcast %2 : tensor<8x1xf32> -> tensor<8x16xf32>
  %4 = tile.transpose %3 order [1, 0] : tensor<8x16xf32> -> tensor<16x8xf32>
  %to = tile.splat %p : tensor<16x8x!tile.ptr<f32>>
  tile.store %to, %4 : tensor<16x8x!tile.ptr<f32>>
}

// -----

// A product of f16 goes to the tensor cores, and leads the ops that use it. What
// a loop yields returns to the layout in which it came in.
// CHECK-LABEL: tile.kernel
// CHECK: scf.for {{.*}} -> (tensor<16x16xf32, #[[IN:[a-z0-9]*]]>)
// CHECK: tile.dot {{.*}} mma {{.*}} -> tensor<16x16xf32, #[[MMA:[a-z0-9]*]]>
// CHECK: arith.mulf {{.*}} : tensor<16x16xf32, #[[MMA]]>
// CHECK: %[[BACK:.*]] = tile.convert_layout {{.*}} -> tensor<16x16xf32, #[[IN]]>
// CHECK: scf.yield %[[BACK]]
tile.kernel arch 80 warps 1 {
^bb0(%n: i32):
  %a = arith.constant dense<1.0> : tensor<16x16xf16>
  %c = arith.constant dense<2.0> : tensor<16x16xf32>
  %r = scf.for %i = %n to %n step %n iter_args(%sum = %c) -> tensor<16x16xf32> : i32 {
    %0 = tile.dot %a, %a, %sum : tensor<16x16xf16>, tensor<16x16xf16> -> tensor<16x16xf32>
    %1 = arith.mulf %c, %0 : tensor<16x16xf32>
    scf.yield %1 : tensor<16x16xf32>
  }
}

// -----

// One that is smaller than an instruction does not.
// CHECK-LABEL: tile.kernel
// CHECK-NOT: tile.convert_layout
// CHECK: tile.dot %{{[a-z_0-9]*}}, %{{[a-z_0-9]*}}, %{{[a-z_0-9]*}} :
tile.kernel arch 80 warps 1 {
  %a = arith.constant dense<1.0> : tensor<8x8xf16>
  %c = arith.constant dense<2.0> : tensor<8x8xf32>
  %0 = tile.dot %a, %a, %c : tensor<8x8xf16>, tensor<8x8xf16> -> tensor<8x8xf32>
}

// -----

// A reshape is free, and so is a split of pairs that lie in one thread. A join
// gives the layout back.
// CHECK-LABEL: tile.kernel
// CHECK: tile.range 0 : tensor<64xi32, #[[WHOLE:[a-z0-9]*]]>
// CHECK-NEXT: tile.reshape {{.*}} -> tensor<32x2xi32, #[[WHOLE]]>
// CHECK-NEXT: tile.split
// CHECK-NEXT: tile.join {{.*}} -> tensor<32x2xi32, #[[WHOLE]]>
tile.kernel arch 80 warps 1 {
  %0 = tile.range 0 : tensor<64xi32>
  %1 = tile.reshape %0 : tensor<64xi32> -> tensor<32x2xi32>
  %even, %odd = tile.split %1 : tensor<32x2xi32> -> tensor<32xi32>
  %2 = tile.join %odd, %even : tensor<32xi32> -> tensor<32x2xi32>
}

// -----

// The first side of a branch decides its layout, and the second follows.
// CHECK-LABEL: tile.kernel
// CHECK: scf.if {{.*}} -> (tensor<8x8xf32, #[[TURNED:[a-z0-9]*]]>)
// CHECK-NEXT: tile.transpose {{.*}} -> tensor<8x8xf32, #[[TURNED]]>
// CHECK-NEXT: scf.yield
// CHECK-NEXT: else
// CHECK-NEXT: tile.convert_layout {{.*}} -> tensor<8x8xf32, #[[TURNED]]>
tile.kernel arch 80 warps 1 {
^bb0(%c: i1):
  %x = arith.constant dense<1.0> : tensor<8x8xf32>
  %r = scf.if %c -> tensor<8x8xf32> {
    %0 = tile.transpose %x order [1, 0] : tensor<8x8xf32> -> tensor<8x8xf32>
    scf.yield %0 : tensor<8x8xf32>
  } else {
    scf.yield %x : tensor<8x8xf32>
  }
}
