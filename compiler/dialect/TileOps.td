// The ops of the `tile` dialect. docs/language.md defines what they compute.

include "compiler/dialect/TileDialect.td"
include "mlir/Interfaces/ControlFlowInterfaces.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Tile_Number : AnyTypeOf<[I1, I8, I16, I32, I64, F8E4M3FN, F8E5M2, F16, BF16,
                             F32, F64], "number">;
def Tile_Element : AnyTypeOf<[Tile_Number, Tile_PointerType]>;
def Tile_Tile : StaticShapeTensorOf<[Tile_Element]>;
def Tile_NumberTile : StaticShapeTensorOf<[Tile_Number]>;
def Tile_Matrix : TensorRankOf<[Tile_Number], [2, 3]>;

class Tile_ScalarOrTileOf<list<Type> types>
    : AnyTypeOf<types # [StaticShapeTensorOf<types>]>;
def Tile_Numbers : Tile_ScalarOrTileOf<[Tile_Number]>;
def Tile_Pointers : Tile_ScalarOrTileOf<[Tile_PointerType]>;
def Tile_Mask : Tile_ScalarOrTileOf<[I1]>;

def Tile_Vector : DefaultValuedAttr<I32Attr, "1">;

class Tile_IsPointee<string value> : TypesMatchWith<
    value # " has the pointee type", "pointers", value, "pointeesOf($_self)">;
def Tile_MaskFits : OptionalTypesMatchWith<
    "the mask has the pointers' shape", "pointers", "mask", "maskOf($_self)">;
class Tile_IsWindow<string value> : TypesMatchWith<
    value # " has the window's type", "block", value,
    "::llvm::cast<BlockPointerType>($_self).getWindow()">;

class Tile_Op<string mnemonic, list<Trait> traits = []>
    : Op<Tile_Dialect, mnemonic, traits>;

def Tile_KernelOp : Tile_Op<"kernel",
    [IsolatedFromAbove, NoTerminator, SingleBlock]> {
  let summary = "The code that each point of the grid runs";
  let description = [{
    The body's arguments are the kernel's parameters. `divisors` has a power of
    two for each, of which it is a multiple; a pointer counts in elements. `ptx`
    is the version of the instruction set that may be used. `sharedBytes` is set
    when shared memory is allocated.
  }];
  let arguments = (ins I32Attr:$arch, I32Attr:$warps,
                       DefaultValuedAttr<I32Attr, "1">:$stages,
                       DefaultValuedAttr<I32Attr, "0">:$sharedBytes,
                       DefaultValuedAttr<I32Attr, "84">:$ptx,
                       OptionalAttr<DenseI32ArrayAttr>:$divisors);
  let regions = (region SizedRegion<1>:$bodyRegion);
  let assemblyFormat = [{
    `arch` $arch `warps` $warps (`stages` $stages^)? (`shared` $sharedBytes^)?
    (`ptx` $ptx^)? (`divisors` $divisors^)? attr-dict-with-keyword $bodyRegion
  }];
  let extraClassDeclaration = [{
    const Gpu &getGpu() { return gpuOf(getArch()); }
  }];
  let hasVerifier = 1;
  let hasRegionVerifier = 1;
}

def Tile_ProgramIdOp : Tile_Op<"program_id", [Pure]> {
  let summary = "This instance's coordinate in the grid";
  let arguments = (ins
      ConfinedAttr<I32Attr, [IntNonNegative, IntMaxValue<2>]>:$axis);
  let results = (outs I32:$result);
  let assemblyFormat = "$axis attr-dict";
}

def Tile_RangeOp : Tile_Op<"range", [Pure]> {
  let summary = "Consecutive integers";
  let arguments = (ins ConfinedAttr<I32Attr, [IntNonNegative]>:$start);
  let results = (outs 1DTensorOf<[I32]>:$result);
  let assemblyFormat = "$start attr-dict `:` type($result)";
  let hasFolder = 1;
}

def Tile_SplatOp : Tile_Op<"splat", [Pure,
    TypesMatchWith<"the scalar has the element type", "result", "source",
                   "::mlir::getElementTypeOrSelf($_self)">]> {
  let summary = "A tile filled with one scalar";
  let arguments = (ins Tile_Element:$source);
  let results = (outs Tile_Tile:$result);
  let assemblyFormat = "$source attr-dict `:` type($result)";
  let hasFolder = 1;
}

class Tile_ViewOp<string mnemonic, dag attributes = (ins), string syntax = "">
    : Tile_Op<mnemonic, [Pure, SameOperandsAndResultElementType,
                         DeclareOpInterfaceMethods<Tile_ViewOpInterface>]> {
  let arguments = !con((ins Tile_Tile:$source), attributes);
  let results = (outs Tile_Tile:$result);
  let assemblyFormat = "$source " # syntax #
                       " attr-dict `:` type($source) `->` type($result)";
  let hasFolder = 1;
  let hasVerifier = 1;
}

def Tile_ExpandOp : Tile_ViewOp<"expand", (ins I32Attr:$axis), "`axis` $axis"> {
  let summary = "Inserts an extent of 1";
}

def Tile_BroadcastOp : Tile_ViewOp<"broadcast"> {
  let summary = "Repeats a tile along its extents of 1";
}

def Tile_TransposeOp : Tile_ViewOp<"transpose",
    (ins DenseI32ArrayAttr:$order), "`order` $order"> {
  let summary = "Makes axis `order[i]` of the operand axis `i`";
}

def Tile_ReshapeOp : Tile_ViewOp<"reshape"> {
  let summary = "The same elements in row-major order";
}

def Tile_FlipOp : Tile_Op<"flip", [Pure, AllTypesMatch<["source", "result"]>]> {
  let summary = "Reverses an axis";
  let description = [{
    It inverts bits of the index. No linear map does that, so it is no view.
  }];
  let arguments = (ins Tile_NumberTile:$source, I32Attr:$axis);
  let results = (outs Tile_NumberTile:$result);
  let assemblyFormat = "$source `axis` $axis attr-dict `:` type($source)";
  let hasFolder = 1;
  let hasVerifier = 1;
}

def Tile_JoinOp : Tile_Op<"join",
    [Pure, SameTypeOperands, SameOperandsAndResultElementType]> {
  let summary = "Pairs elements along a new last axis";
  let arguments = (ins Tile_Numbers:$first, Tile_Numbers:$second);
  let results = (outs Tile_NumberTile:$result);
  let assemblyFormat = [{
    $first `,` $second attr-dict `:` type($first) `->` type($result)
  }];
  let hasVerifier = 1;
}

def Tile_SplitOp : Tile_Op<"split", [Pure, AllTypesMatch<["first", "second"]>,
                                     SameOperandsAndResultElementType]> {
  let summary = "Undoes a join";
  let arguments = (ins Tile_NumberTile:$source);
  let results = (outs Tile_Numbers:$first, Tile_Numbers:$second);
  let assemblyFormat = "$source attr-dict `:` type($source) `->` type($first)";
  let hasVerifier = 1;
}

def Tile_GatherOp : Tile_Op<"gather",
    [Pure, AllElementTypesMatch<["source", "result"]>]> {
  let summary = "Picks elements by their coordinate on one axis";
  let arguments = (ins Tile_NumberTile:$source,
                       StaticShapeTensorOf<[I32]>:$indices, I32Attr:$axis);
  let results = (outs Tile_NumberTile:$result);
  let assemblyFormat = [{
    $source `,` $indices `axis` $axis attr-dict `:` type($source) `,`
    type($indices) `->` type($result)
  }];
  let hasVerifier = 1;
}

def Tile_CastOp : Tile_Op<"cast", [Pure, Elementwise]> {
  let summary = "Converts numbers to another type";
  let description = [{
    The casts of `arith` are not used, because their folders neither saturate to
    fp8 nor promise to round once. `unsigned` describes the operand if that is
    an integer, and else the result.
  }];
  let arguments = (ins Tile_Numbers:$source,
                       OptionalAttr<Tile_Rounding>:$rounding,
                       UnitAttr:$isUnsigned);
  let results = (outs Tile_Numbers:$result);
  let assemblyFormat = [{
    $source (`rounding` $rounding^)? (`unsigned` $isUnsigned^)? attr-dict `:`
    type($source) `->` type($result)
  }];
  let hasFolder = 1;
  let hasVerifier = 1;
}

def Tile_HintOp : Tile_Op<"hint",
    [Pure, Elementwise, AllTypesMatch<["source", "result"]>]> {
  let summary = "Integers, with a promise about them";
  let description = [{
    Cut into runs of `contiguous`, each run counts up by 1 from a multiple of
    `multiple`.
  }];
  let arguments = (ins Tile_ScalarOrTileOf<[I32, I64]>:$source,
                       I32Attr:$multiple, I32Attr:$contiguous);
  let results = (outs Tile_ScalarOrTileOf<[I32, I64]>:$result);
  let assemblyFormat = [{
    $source `multiple` $multiple `contiguous` $contiguous attr-dict `:`
    type($source)
  }];
}

def Tile_AddPtrOp : Tile_Op<"addptr",
    [Pure, Elementwise, AllTypesMatch<["pointers", "result"]>]> {
  let summary = "Moves pointers by a number of elements";
  let arguments = (ins Tile_Pointers:$pointers,
                       Tile_ScalarOrTileOf<[I32, I64]>:$offsets);
  let results = (outs Tile_Pointers:$result);
  let assemblyFormat = [{
    $pointers `,` $offsets attr-dict `:` type($pointers) `,` type($offsets)
  }];
  let hasFolder = 1;
  let hasVerifier = 1;
}

def Tile_LoadOp : Tile_Op<"load", [AttrSizedOperandSegments,
    MemoryEffects<[MemRead]>, Tile_IsPointee<"result">, Tile_MaskFits,
    OptionalTypesMatchWith<"`other` has the pointee type", "pointers", "other",
                           "pointeesOf($_self)">]> {
  let summary = "Reads through the pointers that the mask selects";
  let description = [{
    One instruction fills `vector` registers in a row, from the pointer and
    under the mask of the first.
  }];
  let arguments = (ins Tile_Pointers:$pointers, Optional<Tile_Mask>:$mask,
                       Optional<Tile_Numbers>:$other, Tile_Vector:$vector);
  let results = (outs Tile_Numbers:$result);
  let assemblyFormat = [{
    $pointers (`mask` $mask^)? (`other` $other^)? (`vector` $vector^)? attr-dict
    `:` type($pointers)
  }];
  let hasCanonicalizeMethod = 1;
  let hasVerifier = 1;
}

def Tile_StoreOp : Tile_Op<"store",
    [MemoryEffects<[MemWrite]>, Tile_IsPointee<"value">, Tile_MaskFits]> {
  let summary = "Writes through the pointers that the mask selects";
  let arguments = (ins Tile_Pointers:$pointers, Tile_Numbers:$value,
                       Optional<Tile_Mask>:$mask, Tile_Vector:$vector);
  let assemblyFormat = [{
    $pointers `,` $value (`mask` $mask^)? (`vector` $vector^)? attr-dict `:`
    type($pointers)
  }];
  let hasCanonicalizeMethod = 1;
  let hasVerifier = 1;
}

def Tile_AtomicOp : Tile_Op<"atomic", [MemoryEffects<[MemRead, MemWrite]>,
    Tile_IsPointee<"value">, Tile_MaskFits]> {
  let summary = "Combines into memory the values that the mask selects";
  let arguments = (ins Tile_AtomicKind:$kind, Tile_Pointers:$pointers,
                       Tile_ScalarOrTileOf<[I32, I64, F16, F32, F64]>:$value,
                       Optional<Tile_Mask>:$mask);
  let assemblyFormat = [{
    $kind $pointers `,` $value (`mask` $mask^)? attr-dict `:` type($pointers)
  }];
  let hasCanonicalizeMethod = 1;
  let hasVerifier = 1;
}

def Tile_BlockPtrOp : Tile_Op<"block_ptr", [Pure, SameVariadicOperandSize]> {
  let summary = "A window onto a strided array";
  let arguments = (ins Tile_PointerType:$base, Variadic<I32>:$shape,
                       Variadic<I32>:$strides, Variadic<I32>:$offsets);
  let results = (outs Tile_BlockPointerType:$result);
  let assemblyFormat = [{
    $base `shape` `[` $shape `]` `strides` `[` $strides `]`
    `offsets` `[` $offsets `]` attr-dict `:` qualified(type($base)) `->`
    qualified(type($result))
  }];
  let hasVerifier = 1;
}

def Tile_AdvanceOp : Tile_Op<"advance",
    [Pure, AllTypesMatch<["block", "result"]>]> {
  let summary = "Moves a window";
  let arguments = (ins Tile_BlockPointerType:$block, Variadic<I32>:$offsets);
  let results = (outs Tile_BlockPointerType:$result);
  let assemblyFormat = [{
    $block `offsets` `[` $offsets `]` attr-dict `:` qualified(type($block))
  }];
  let hasFolder = 1;
  let hasVerifier = 1;
}

def Tile_LoadBlockOp : Tile_Op<"load_block",
    [MemoryEffects<[MemRead]>, Tile_IsWindow<"result">]> {
  let summary = "Reads the part of a window that passes the boundary checks";
  let arguments = (ins Tile_BlockPointerType:$block,
                       DenseI32ArrayAttr:$checkedAxes,
                       OptionalAttr<Tile_Padding>:$padding);
  let results = (outs Tile_NumberTile:$result);
  let assemblyFormat = [{
    $block `check` $checkedAxes (`pad` $padding^)? attr-dict `:`
    qualified(type($block))
  }];
  let hasVerifier = 1;
}

def Tile_StoreBlockOp : Tile_Op<"store_block",
    [MemoryEffects<[MemWrite]>, Tile_IsWindow<"value">]> {
  let summary = "Writes the part of a window that passes the boundary checks";
  let arguments = (ins Tile_BlockPointerType:$block, Tile_NumberTile:$value,
                       DenseI32ArrayAttr:$checkedAxes);
  let assemblyFormat = [{
    $block `,` $value `check` $checkedAxes attr-dict `:` qualified(type($block))
  }];
  let hasVerifier = 1;
}

def Tile_LoadDescOp : Tile_Op<"load_desc",
    [MemoryEffects<[MemRead]>, Tile_IsWindow<"result">]> {
  let summary = "Reads a window at some offsets, with zeros outside the array";
  let description = [{
    A descriptor is a block pointer that stays at its array's first element.
  }];
  let arguments = (ins Tile_BlockPointerType:$block, Variadic<I32>:$offsets);
  let results = (outs Tile_NumberTile:$result);
  let assemblyFormat = [{
    $block `offsets` `[` $offsets `]` attr-dict `:` qualified(type($block))
  }];
  let hasVerifier = 1;
}

def Tile_StoreDescOp : Tile_Op<"store_desc",
    [MemoryEffects<[MemWrite]>, Tile_IsWindow<"value">]> {
  let summary = "Writes the part of a window at some offsets that is in bounds";
  let arguments = (ins Tile_BlockPointerType:$block, Tile_NumberTile:$value,
                       Variadic<I32>:$offsets);
  let assemblyFormat = [{
    $block `,` $value `offsets` `[` $offsets `]` attr-dict `:`
    qualified(type($block))
  }];
  let hasVerifier = 1;
}

def Tile_DotOp : Tile_Op<"dot", [Pure, AllElementTypesMatch<["a", "b"]>,
    AllTypesMatch<["accumulator", "result"]>]> {
  let summary = "A matrix product, or a batch of them, added to an accumulator";
  let description = [{
    `tf32` allows f32 operands to be narrowed. With `mma` it runs on the tensor
    cores, and takes their layouts; `by_rows` chooses among those.
  }];
  let arguments = (ins Tile_Matrix:$a, Tile_Matrix:$b, Tile_Matrix:$accumulator,
                       UnitAttr:$tf32, UnitAttr:$mma, UnitAttr:$byRows);
  let results = (outs Tile_Matrix:$result);
  let assemblyFormat = [{
    $a `,` $b `,` $accumulator (`tf32` $tf32^)? (`mma` $mma^)?
    (`by_rows` $byRows^)? attr-dict `:` type($a) `,` type($b) `->`
    type($accumulator)
  }];
  let extraClassDeclaration = [{
    int64_t getBatch() { return getType().getNumElements() / getM() / getN(); }
    int64_t getM() { return getType().getShape().drop_back().back(); }
    int64_t getN() { return getType().getShape().back(); }
    int64_t getK() { return getA().getType().getShape().back(); }
    ::mlir::Type getOperandElementType() {
      return getA().getType().getElementType();
    }
    /// Whether the kernel may use an `mma.sync` for operands of this dtype, and
    /// the product fills one.
    bool fitsMma(::mlir::Type operand);
    /// The instruction that the kernel's GPU has for such operands, if any.
    MmaForm getMmaForm(::mlir::Type operand);
    MmaLayouts getMmaLayouts();
  }];
  let hasVerifier = 1;
}

class Tile_CombiningOp<string mnemonic, dag attributes = (ins),
                       string syntax = "">
    : Tile_Op<mnemonic, [Pure, IsolatedFromAbove, Tile_CombiningOpInterface]> {
  let arguments = !con((ins Variadic<Tile_NumberTile>:$sources, I32Attr:$axis),
                       attributes);
  let results = (outs Variadic<Tile_Numbers>:$combined);
  let regions = (region SizedRegion<1>:$combiner);
  let assemblyFormat = "$sources `axis` $axis " # syntax #
      " attr-dict `:` type($sources) `->` type($combined) $combiner";
  let hasRegionVerifier = 1;
}

def Tile_ReduceOp : Tile_CombiningOp<"reduce"> {
  let summary = "Combines the elements along one axis, in any order";
  let extraClassDeclaration = [{
    /// From an index in an operand to the index that it adds to.
    LinearMap getResultMap();
  }];
}

def Tile_ScanOp : Tile_CombiningOp<"scan", (ins UnitAttr:$reverse),
                                   "(`reverse` $reverse^)?"> {
  let summary = "Combines each element with all before it along one axis";
}

def Tile_YieldOp : Tile_Op<"yield", [Pure, ReturnLike, Terminator,
                                     ParentOneOf<["ReduceOp", "ScanOp"]>]> {
  let summary = "Ends a combiner";
  let arguments = (ins Variadic<Tile_Number>:$values);
  let assemblyFormat = "$values attr-dict `:` type($values)";
}

def Tile_ConvertLayoutOp : Tile_Op<"convert_layout",
    [Pure, SameOperandsAndResultShape, SameOperandsAndResultElementType]> {
  let summary = "The same tile in another layout";
  let description = [{
    `in_warp` promises that each warp already holds the elements that it needs.
  }];
  let arguments = (ins Tile_Tile:$source, UnitAttr:$inWarp);
  let results = (outs Tile_Tile:$result);
  let assemblyFormat = [{
    $source (`in_warp` $inWarp^)? attr-dict `:` type($source) `->` type($result)
  }];
  let hasCanonicalizeMethod = 1;
  let hasFolder = 1;
  let hasVerifier = 1;
}

def Tile_BarrierOp : Tile_Op<"barrier"> {
  let summary = "Waits until every thread of the block is here";
  let assemblyFormat = "attr-dict";
}

include "compiler/dialect/SharedOps.td"
