// RUN: tile-opt %s --split-input-file --tile-hoist-invariants | FileCheck %s

// What no trip changes leaves both loops, and what the outer one changes leaves
// the inner.
// CHECK-LABEL: tile.kernel
// CHECK: tile.range
// CHECK-NEXT: scf.for
// CHECK-NEXT: tile.splat
// CHECK-NEXT: arith.addi
// CHECK-NEXT: scf.for
// CHECK-NEXT: tile.atomic
tile.kernel arch 90 warps 1 {
^bb0(%p: tensor<32x!tile.ptr<i32>>, %n: i32):
  scf.for %i = %n to %n step %n : i32 {
    scf.for %j = %n to %n step %n : i32 {
      %0 = tile.range 0 : tensor<32xi32>
      %1 = tile.splat %i : tensor<32xi32>
      %2 = arith.addi %0, %1 : tensor<32xi32>
      tile.atomic add %p, %2 : tensor<32x!tile.ptr<i32>>
    }
  }
}

// -----

// A load leaves too, with its users, but reads nothing if the loop does not run.
// CHECK-LABEL: tile.kernel
// CHECK: %[[RUNS:.*]] = arith.cmpi slt, %arg2, %arg3
// CHECK-NEXT: %[[ALL:.*]] = tile.splat %[[RUNS]]
// CHECK-NEXT: %[[BOTH:.*]] = arith.andi %[[ALL]], %arg1
// CHECK-NEXT: tile.load %arg0 mask %[[BOTH]]
// CHECK-NEXT: arith.muli
// CHECK-NEXT: scf.for
!pointers = tensor<32x!tile.ptr<i32>>
tile.kernel arch 90 warps 1 {
^bb0(%p: !pointers, %m: tensor<32xi1>, %from: i32, %to: i32, %q: !pointers):
  scf.for %i = %from to %to step %to : i32 {
    %0 = tile.load %p mask %m : !pointers
    %1 = arith.muli %0, %0 : tensor<32xi32>
    tile.atomic add %q, %1 : !pointers
  }
}

// -----

// One under a condition stays.
// CHECK-LABEL: tile.kernel
// CHECK: scf.if
// CHECK-NEXT: tile.load
tile.kernel arch 90 warps 1 {
^bb0(%p: !tile.ptr<i32>, %c: i1, %n: i32, %q: !tile.ptr<i32>):
  scf.for %i = %n to %n step %n : i32 {
    scf.if %c {
      %0 = tile.load %p : !tile.ptr<i32>
      tile.atomic add %q, %0 : !tile.ptr<i32>
    }
  }
}

// -----

// So does a loop, which could outlast one that never runs.
// CHECK-LABEL: tile.kernel
// CHECK: scf.for
// CHECK-NEXT: scf.for
tile.kernel arch 90 warps 1 {
^bb0(%n: i32, %m: i32, %q: !tile.ptr<i32>):
  %one = arith.constant 1 : i32
  scf.for %i = %one to %n step %one : i32 {
    %0 = scf.for %j = %one to %m step %one iter_args(%x = %m) -> i32 : i32 {
      %1 = arith.muli %x, %j : i32
      scf.yield %1 : i32
    }
    tile.atomic add %q, %0 : !tile.ptr<i32>
  }
}
