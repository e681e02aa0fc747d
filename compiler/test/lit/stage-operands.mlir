// RUN: tile-opt %s --split-input-file --tile-use-tensor-cores --tile-coalesce --tile-assign-layouts --tile-propagate-layouts --tile-rematerialize --tile-vectorize --tile-stage-operands | FileCheck %s

// Rows of 128 bytes: each of the row's three low bits moves its chunks.
// CHECK-LABEL: tile.kernel
// CHECK: %[[A:.*]] = tile.load
// CHECK-NEXT: %[[BUFFER:.*]] = tile.allocate : !tile.buffer<1 x tensor<16x64xf16>>
// CHECK-NEXT: tile.write_shared %[[BUFFER]], %[[A]] slots [1, 2, 4, 8, 16, 32, 72, 144, 288, 512]
// CHECK-NEXT: %[[LEFT:.*]] = tile.read_shared %[[BUFFER]] slots [1, 2, 4, 8, 16, 32, 72, 144, 288, 512]
// CHECK-NEXT: tile.dot %[[LEFT]],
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

// -----

// An operand that leaves no room for scratch is still converted in rounds.
// CHECK-LABEL: tile.kernel
// CHECK-NOT: tile.allocate
// CHECK: tile.load
// CHECK-NEXT: tile.convert_layout
!a = tensor<256x128xf16>
!pointers = tensor<256x128x!tile.ptr<f16>>
!offsets = tensor<256x128xi32>
tile.kernel arch 89 warps 8 divisors [8, 1, 4] {
^bb0(%p: !tile.ptr<f16>, %n: i32, %out: !tile.ptr<f32>):
  %0 = tile.range 0 : tensor<32768xi32>
  %index = tile.reshape %0 : tensor<32768xi32> -> !offsets
  %base = tile.splat %p : !pointers
  %first = tile.addptr %base, %index : !pointers, !offsets
  %step = arith.constant dense<32768> : !offsets
  %b = arith.constant dense<1.0> : tensor<128x8xf16>
  %c = arith.constant dense<0.0> : tensor<256x8xf32>
  %r:2 = scf.for %i = %n to %n step %n iter_args(%sum = %c, %at = %first) -> (tensor<256x8xf32>, !pointers) : i32 {
    %a = tile.load %at : !pointers
    %more = tile.dot %a, %b, %sum : !a, tensor<128x8xf16> -> tensor<256x8xf32>
    %next = tile.addptr %at, %step : !pointers, !offsets
    scf.yield %more, %next : tensor<256x8xf32>, !pointers
  }
  %to = tile.splat %out : tensor<256x8x!tile.ptr<f32>>
  tile.store %to, %r#0 : tensor<256x8x!tile.ptr<f32>>
}
