// The `tile` dialect, with its types, attributes and interfaces.

#ifndef TILEFUZZ_TILE_DIALECT_TD
#define TILEFUZZ_TILE_DIALECT_TD

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/EnumAttr.td"
include "mlir/IR/OpBase.td"

def Tile_Dialect : Dialect {
  let name = "tile";
  let cppNamespace = "::tilefuzz::compiler";
  let summary = "Tile programs, before and after they are spread over threads";
  let description = [{
    Tiles are builtin tensors. Arithmetic and loops on them come from `arith`,
    `math` and `scf`, and this dialect adds the rest. Once layouts are assigned,
    each tensor type has one as its encoding. Integers have no sign of their
    own: an op says how it reads them.
  }];
  let dependentDialects = [
    "::mlir::arith::ArithDialect",
    "::mlir::math::MathDialect",
    "::mlir::scf::SCFDialect"
  ];
  let hasConstantMaterializer = 1;
  let useDefaultAttributePrinterParser = 1;
  let useDefaultTypePrinterParser = 1;
}

def Tile_PointerType : TypeDef<Tile_Dialect, "Pointer"> {
  let mnemonic = "ptr";
  let summary = "an address in global memory";
  let parameters = (ins "::mlir::Type":$pointee);
  let assemblyFormat = "`<` $pointee `>`";
}

def Tile_BlockPointerType : TypeDef<Tile_Dialect, "BlockPointer"> {
  let mnemonic = "block";
  let summary = "a window onto a strided array";
  let parameters = (ins "::mlir::RankedTensorType":$window);
  let assemblyFormat = "`<` $window `>`";
}

def Tile_BufferType : TypeDef<Tile_Dialect, "Buffer"> {
  let mnemonic = "buffer";
  let summary = "room in shared memory for some copies of a tile";
  let parameters = (ins "::mlir::RankedTensorType":$tile, "unsigned":$copies);
  let assemblyFormat = "`<` $copies `x` $tile `>`";
}

def Tile_LayoutAttr : AttrDef<Tile_Dialect, "Layout"> {
  let mnemonic = "layout";
  let summary = "The image of each register, lane and warp bit: see Layout.h";
  let parameters = (ins "::mlir::DenseI32ArrayAttr":$registers,
                        "::mlir::DenseI32ArrayAttr":$lanes,
                        "::mlir::DenseI32ArrayAttr":$warps);
  let assemblyFormat = "`<` struct(params) `>`";
}

class Tile_Enum<string name, string summary, list<I32EnumAttrCase> cases>
    : I32EnumAttr<name, summary, cases> {
  let cppNamespace = Tile_Dialect.cppNamespace;
}

def Tile_Rounding : Tile_Enum<"Rounding", "a rounding mode", [
  I32EnumAttrCase<"Nearest", 0, "nearest">,
  I32EnumAttrCase<"TowardZero", 1, "zero">
]>;

def Tile_Padding : Tile_Enum<"Padding", "what lies outside an array", [
  I32EnumAttrCase<"Zero", 0, "zero">,
  I32EnumAttrCase<"NaN", 1, "nan">
]>;

def Tile_AtomicKind : Tile_Enum<"AtomicKind", "how an atomic combines", [
  I32EnumAttrCase<"Add", 0, "add">,
  I32EnumAttrCase<"MinSigned", 1, "smin">,
  I32EnumAttrCase<"MinUnsigned", 2, "umin">,
  I32EnumAttrCase<"MaxSigned", 3, "smax">,
  I32EnumAttrCase<"MaxUnsigned", 4, "umax">,
  I32EnumAttrCase<"And", 5, "and">,
  I32EnumAttrCase<"Or", 6, "or">,
  I32EnumAttrCase<"Xor", 7, "xor">
]>;

def Tile_ViewOpInterface : OpInterface<"ViewOpInterface"> {
  let cppNamespace = Tile_Dialect.cppNamespace;
  let description = [{
    An op each of whose elements is an element of its one operand. It moves no
    data: the operand's layout is the result's, put through the source map.
  }];
  let methods = [
    InterfaceMethod<"From an index in the result to the index in the operand.",
                    "::tilefuzz::compiler::LinearMap", "getSourceMap">
  ];
}

def Tile_CombiningOpInterface : OpInterface<"CombiningOpInterface"> {
  let cppNamespace = Tile_Dialect.cppNamespace;
  let description = [{
    An op that combines the elements of its operands along an axis. They have
    one shape and one layout. The combiner takes a scalar of each from the side
    that comes first, then one of each from the other side.
  }];
  let methods = [
    InterfaceMethod<"The axis.", "uint32_t", "getAxis">,
    InterfaceMethod<"The combiner.", "::mlir::Region &", "getCombiner">
  ];
}

#endif
