// RUN: tile-opt %s --split-input-file --tile-use-tensor-cores --tile-coalesce --tile-assign-layouts --tile-propagate-layouts --tile-rematerialize --tile-vectorize --tile-stage-operands --tile-pipeline-loops | FileCheck %s
// sm_75 has no cp.async, so the same loops stay as they are there.
// RUN: sed 's/arch [0-9]*/arch 75/' %s | tile-opt --split-input-file --tile-use-tensor-cores --tile-coalesce --tile-assign-layouts --tile-propagate-layouts --tile-rematerialize --tile-vectorize --tile-stage-operands --tile-pipeline-loops | FileCheck %s --check-prefix=TURING --implicit-check-not=copy_async
// TURING: scf.for
// TURING: tile.load

// Three stages: two trips are under way before the loop, and one may still be
// when a trip starts. The dot reads the ring, and the old pointers are gone.
// CHECK-LABEL: tile.kernel
// CHECK: %[[RING:.*]] = tile.allocate : !tile.buffer<3 x tensor<16x64xf16>>
// CHECK: %[[RUNS:.*]] = arith.cmpi slt
// CHECK: scf.for %[[TURN:.*]] = %c0_i32 to %c2_i32 {{.*}}, %[[EXISTS:.*]] = %[[RUNS]],
// CHECK: tile.copy_async %[[RING]][%[[TURN]]], %{{.*}} if %[[EXISTS]] {{.*}} vector 8
// CHECK-NEXT: tile.commit_copies
// CHECK: scf.for {{.*}} -> (tensor<16x8xf32, #{{[a-z0-9]*}}>, i32, i32, i32, i1, tensor<16x64x!tile.ptr<f16>, #{{[a-z0-9]*}}>)
// CHECK-NEXT: tile.wait_copies %[[RING]] pending 1
// CHECK: tile.copy_async %[[RING]]
// CHECK-NEXT: tile.commit_copies
// CHECK-NOT: tile.load
// CHECK: %[[LEFT:.*]] = tile.read_shared %[[RING]][%
// CHECK-NEXT: tile.dot %[[LEFT]],
!a = tensor<16x64xf16>
!pointers = tensor<16x64x!tile.ptr<f16>>
!offsets = tensor<16x64xi32>
tile.kernel arch 90 warps 1 stages 3 divisors [8, 1, 4] {
^bb0(%p: !tile.ptr<f16>, %n: i32, %out: !tile.ptr<f32>):
  %0 = tile.range 0 : tensor<1024xi32>
  %index = tile.reshape %0 : tensor<1024xi32> -> !offsets
  %base = tile.splat %p : !pointers
  %first = tile.addptr %base, %index : !pointers, !offsets
  %step = arith.constant dense<1024> : !offsets
  %b = arith.constant dense<1.0> : tensor<64x8xf16>
  %c = arith.constant dense<0.0> : tensor<16x8xf32>
  %r:2 = scf.for %i = %n to %n step %n iter_args(%sum = %c, %at = %first) -> (tensor<16x8xf32>, !pointers) : i32 {
    %a = tile.load %at : !pointers
    %more = tile.dot %a, %b, %sum : !a, tensor<64x8xf16> -> tensor<16x8xf32>
    %next = tile.addptr %at, %step : !pointers, !offsets
    scf.yield %more, %next : tensor<16x8xf32>, !pointers
  }
  %to = tile.splat %out : tensor<16x8x!tile.ptr<f32>>
  tile.store %to, %r#0 : tensor<16x8x!tile.ptr<f32>>
}

// -----

// The loop's own count wins. A copy pads with zeros, so any other padding is put
// in afterwards.
// CHECK-LABEL: tile.kernel
// CHECK: tile.allocate : !tile.buffer<2 x
// CHECK-COUNT-2: tile.copy_async {{.*}} mask
// CHECK: %[[COPIED:.*]] = tile.read_shared
// CHECK-NEXT: %[[PADDED:.*]] = arith.select %{{.*}}, %[[COPIED]],
// CHECK: tile.write_shared %{{.*}}, %[[PADDED]]
!a = tensor<16x64xf16>
!pointers = tensor<16x64x!tile.ptr<f16>>
!offsets = tensor<16x64xi32>
tile.kernel arch 90 warps 1 divisors [8, 1, 4] {
^bb0(%p: !tile.ptr<f16>, %n: i32, %out: !tile.ptr<f32>):
  %0 = tile.range 0 : tensor<1024xi32>
  %index = tile.reshape %0 : tensor<1024xi32> -> !offsets
  %base = tile.splat %p : !pointers
  %first = tile.addptr %base, %index : !pointers, !offsets
  %step = arith.constant dense<1024> : !offsets
  %b = arith.constant dense<1.0> : tensor<64x8xf16>
  %c = arith.constant dense<0.0> : tensor<16x8xf32>
  %r:2 = scf.for %i = %n to %n step %n iter_args(%sum = %c, %at = %first) -> (tensor<16x8xf32>, !pointers) : i32 {
    %early = arith.cmpi slt, %i, %n : i32
    %mask = tile.splat %early : tensor<16x64xi1>
    %other = arith.constant dense<7.0> : !a
    %a = tile.load %at mask %mask other %other : !pointers
    %more = tile.dot %a, %b, %sum : !a, tensor<64x8xf16> -> tensor<16x8xf32>
    %next = tile.addptr %at, %step : !pointers, !offsets
    scf.yield %more, %next : tensor<16x8xf32>, !pointers
  } {tile.stages = 2 : i32}
  %to = tile.splat %out : tensor<16x8x!tile.ptr<f32>>
  tile.store %to, %r#0 : tensor<16x8x!tile.ptr<f32>>
}

// -----

// A mask that comes from memory cannot run ahead.
// CHECK-LABEL: tile.kernel
// CHECK-NOT: tile.copy_async
!a = tensor<16x64xf16>
!pointers = tensor<16x64x!tile.ptr<f16>>
!offsets = tensor<16x64xi32>
tile.kernel arch 90 warps 1 stages 3 divisors [8, 1, 4] {
^bb0(%p: !tile.ptr<f16>, %n: i32, %out: !tile.ptr<f32>):
  %0 = tile.range 0 : tensor<1024xi32>
  %index = tile.reshape %0 : tensor<1024xi32> -> !offsets
  %base = tile.splat %p : !pointers
  %first = tile.addptr %base, %index : !pointers, !offsets
  %step = arith.constant dense<1024> : !offsets
  %b = arith.constant dense<1.0> : tensor<64x8xf16>
  %c = arith.constant dense<0.0> : tensor<16x8xf32>
  %r:2 = scf.for %i = %n to %n step %n iter_args(%sum = %c, %at = %first) -> (tensor<16x8xf32>, !pointers) : i32 {
    %limit = tile.load %out : !tile.ptr<f32>
    %flag = tile.cast %limit : f32 -> i1
    %mask = tile.splat %flag : tensor<16x64xi1>
    %a = tile.load %at mask %mask : !pointers
    %more = tile.dot %a, %b, %sum : !a, tensor<64x8xf16> -> tensor<16x8xf32>
    %next = tile.addptr %at, %step : !pointers, !offsets
    scf.yield %more, %next : tensor<16x8xf32>, !pointers
  }
  %to = tile.splat %out : tensor<16x8x!tile.ptr<f32>>
  tile.store %to, %r#0 : tensor<16x8x!tile.ptr<f32>>
}

// -----

// One stage is no pipeline.
// CHECK-LABEL: tile.kernel
// CHECK-NOT: tile.copy_async
!a = tensor<16x64xf16>
!pointers = tensor<16x64x!tile.ptr<f16>>
!offsets = tensor<16x64xi32>
tile.kernel arch 90 warps 1 divisors [8, 1, 4] {
^bb0(%p: !tile.ptr<f16>, %n: i32, %out: !tile.ptr<f32>):
  %0 = tile.range 0 : tensor<1024xi32>
  %index = tile.reshape %0 : tensor<1024xi32> -> !offsets
  %base = tile.splat %p : !pointers
  %first = tile.addptr %base, %index : !pointers, !offsets
  %step = arith.constant dense<1024> : !offsets
  %b = arith.constant dense<1.0> : tensor<64x8xf16>
  %c = arith.constant dense<0.0> : tensor<16x8xf32>
  %r:2 = scf.for %i = %n to %n step %n iter_args(%sum = %c, %at = %first) -> (tensor<16x8xf32>, !pointers) : i32 {
    %a = tile.load %at : !pointers
    %more = tile.dot %a, %b, %sum : !a, tensor<64x8xf16> -> tensor<16x8xf32>
    %next = tile.addptr %at, %step : !pointers, !offsets
    scf.yield %more, %next : tensor<16x8xf32>, !pointers
  }
  %to = tile.splat %out : tensor<16x8x!tile.ptr<f32>>
  tile.store %to, %r#0 : tensor<16x8x!tile.ptr<f32>>
}
