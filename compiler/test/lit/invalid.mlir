// RUN: tile-opt %s --split-input-file --verify-diagnostics

tile.kernel arch 90 warps 1 {
^bb0(%x: tensor<2x4xf32>):
  // expected-error @+1 {{cannot give this shape}}
  %0 = tile.broadcast %x : tensor<2x4xf32> -> tensor<8x4xf32>
}

// -----

tile.kernel arch 90 warps 1 {
^bb0(%x: tensor<4x4xf32>):
  // expected-error @+1 {{must name each axis once}}
  %0 = tile.transpose %x order [1, 1] : tensor<4x4xf32> -> tensor<4x4xf32>
}

// -----

#rows = #tile.layout<registers = [], lanes = [1, 2, 4, 8, 16], warps = []>
tile.kernel arch 90 warps 1 {
^bb0(%x: tensor<4x8xf32, #rows>):
  // expected-error @+1 {{would move elements between threads or registers}}
  %0 = tile.transpose %x order [1, 0] : tensor<4x8xf32, #rows> -> tensor<8x4xf32, #rows>
}

// -----

#half = #tile.layout<registers = [], lanes = [1, 2, 4, 8, 16], warps = []>
tile.kernel arch 90 warps 1 {
  // expected-error @+1 {{not spread evenly over the block}}
  %0 = tile.range 0 : tensor<64xi32, #half>
}

// -----

tile.kernel arch 90 warps 1 {
^bb0(%x: i32):
  // expected-error @+1 {{takes a rounding mode only between floats}}
  %0 = tile.cast %x rounding zero : i32 -> f32
}

// -----

#rows = #tile.layout<registers = [1, 2, 4], lanes = [8, 16, 32, 64, 128], warps = []>
tile.kernel arch 90 warps 1 {
^bb0(%a: tensor<16x16xf16>, %c: tensor<16x16xf32, #rows>):
  // expected-error @+1 {{needs the layouts of the tensor cores}}
  %0 = tile.dot %a, %a, %c mma : tensor<16x16xf16>, tensor<16x16xf16> -> tensor<16x16xf32, #rows>
}

// -----

tile.kernel arch 90 warps 1 {
^bb0(%a: tensor<4x4xf64>, %c: tensor<4x4xf32>):
  // expected-error @+1 {{wrong accumulator type}}
  %0 = tile.dot %a, %a, %c : tensor<4x4xf64>, tensor<4x4xf64> -> tensor<4x4xf32>
}

// -----

tile.kernel arch 90 warps 1 {
^bb0(%x: tensor<2x4xf32>):
  // expected-error @+1 {{must remove the axis}}
  %0 = tile.reduce %x axis 0 : tensor<2x4xf32> -> tensor<2xf32> {
  ^bb0(%a: f32, %b: f32):
    %c = arith.addf %a, %b : f32
    tile.yield %c : f32
  }
}

// -----

tile.kernel arch 90 warps 1 {
^bb0(%b: !tile.block<tensor<8xi8>>):
  // expected-error @+1 {{can pad only floats with NaN}}
  %0 = tile.load_block %b check [0] pad nan : !tile.block<tensor<8xi8>>
}

// -----

tile.kernel arch 90 warps 1 {
^bb0(%x: tensor<4xi32>):
  // expected-error @+1 {{must combine two scalars of each operand}}
  %0 = tile.scan %x axis 0 : tensor<4xi32> -> tensor<4xi32> {
  ^bb0(%a: f32, %b: f32):
    %c = arith.addf %a, %b : f32
    tile.yield %c : f32
  }
}

// -----

!pairs = tensor<16x2xf32, #tile.layout<registers = [], lanes = [1, 2, 4, 8, 16], warps = []>>
!halves = tensor<16xf32, #tile.layout<registers = [], lanes = [0, 1, 2, 4, 8], warps = []>>
tile.kernel arch 90 warps 1 {
^bb0(%x: !pairs):
  // expected-error @+1 {{needs each pair in neighbouring registers}}
  %0, %1 = tile.split %x : !pairs -> !halves
}

// -----

tile.kernel arch 90 warps 1 {
^bb0(%p: !tile.ptr<f32>, %x: f32):
  // expected-error @+1 {{can only add floats}}
  tile.atomic smax %p, %x : !tile.ptr<f32>
}

// -----

!pointers = tensor<256x!tile.ptr<f32>, #tile.layout<registers = [1, 2, 4], lanes = [8, 16, 32, 64, 128], warps = []>>
tile.kernel arch 90 warps 1 {
^bb0(%p: !pointers):
  // expected-error @+1 {{has a vector that fits no instruction}}
  %0 = tile.load %p vector 8 : !pointers
}

// -----

tile.kernel arch 90 warps 1 {
  %0 = tile.allocate : !tile.buffer<1 x tensor<4xf32>>
  // expected-error @+1 {{needs a slot for each element}}
  %1 = tile.read_shared %0 slots [1, 1] : !tile.buffer<1 x tensor<4xf32>> -> tensor<4xf32>
}

// -----

// expected-error @+1 {{needs sm_70 or later}}
tile.kernel arch 61 warps 1 {
^bb0(%x: f32):
}
