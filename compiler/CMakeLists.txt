foreach(part IN ITEMS "h;decls" "cpp;defs")
  list(POP_FRONT part suffix)
  foreach(kind IN ITEMS "Dialect;dialect" "Enums;enum" "Attributes;attrdef"
                        "Types;typedef" "Interfaces;op-interface")
    list(POP_FRONT kind name)
    tilefuzz_tablegen(generated dialect/TileDialect.td
                      dialect/Tile${name}.${suffix}.inc -gen-${kind}-${part})
  endforeach()
  tilefuzz_tablegen(generated dialect/TileOps.td dialect/TileOps.${suffix}.inc
                    -gen-op-${part})
endforeach()
tilefuzz_tablegen(generated passes/Passes.td passes/Passes.h.inc
                  -gen-pass-decls -name Tile)
add_custom_target(tilefuzz-tablegen DEPENDS ${generated})

tilefuzz_precompile(tile dialect/Precompiled.h)
tilefuzz_precompile(mlir Precompiled.h)

tilefuzz_static_archives(tilefuzz-mlir
  MLIRArithDialect MLIRMathDialect MLIRSCFTransforms MLIRTransforms
  MLIRBuiltinToLLVMIRTranslation MLIRLLVMToLLVMIRTranslation
  MLIRNVVMToLLVMIRTranslation
  LLVMBitReader LLVMLinker LLVMNVPTXCodeGen LLVMPasses)

tilefuzz_library(tile PCH tile
  SOURCES
    Gpus.cpp
    Import.cpp
    ImportArithmetic.cpp
    analysis/Flow.cpp
    analysis/Regularity.cpp
    dialect/Folders.cpp
    dialect/TileDialect.cpp
    dialect/Types.cpp
    dialect/Verifiers.cpp
    layout/Layout.cpp
    layout/LinearMap.cpp
    layout/Slots.cpp
    passes/AllocateShared.cpp
    passes/AssignLayouts.cpp
    passes/Buffers.cpp
    passes/Coalesce.cpp
    passes/ConvertInRegisters.cpp
    passes/HoistInvariants.cpp
    passes/InsertBarriers.cpp
    passes/LayoutRules.cpp
    passes/LowerBlockPointers.cpp
    passes/PipelineLoops.cpp
    passes/PropagateLayouts.cpp
    passes/Rematerialize.cpp
    passes/ReuseShared.cpp
    passes/Scratch.cpp
    passes/StageOperands.cpp
    passes/UseTensorCores.cpp
    passes/Vectorize.cpp
  LINK tilefuzz-program tilefuzz-mlir)
add_dependencies(tilefuzz-tile tilefuzz-tablegen)
target_include_directories(tilefuzz-tile SYSTEM PUBLIC ${PROJECT_BINARY_DIR})

tilefuzz_library(compiler PCH mlir
  SOURCES
    Backend.cpp
    Compiler.cpp
    Pipeline.cpp
    faults/Faults.cpp
    faults/LayoutFaults.cpp
    faults/LoweringFaults.cpp
    faults/MemoryFaults.cpp
    faults/TileFaults.cpp
    lowering/Casts.cpp
    lowering/Combine.cpp
    lowering/ControlFlow.cpp
    lowering/Dot.cpp
    lowering/Elementwise.cpp
    lowering/Emitter.cpp
    lowering/Exchange.cpp
    lowering/InlinePtx.cpp
    lowering/LowerToLlvm.cpp
    lowering/Memory.cpp
    lowering/Rearrange.cpp
    lowering/Shared.cpp
    lowering/Words.cpp
  LINK tilefuzz-tile)
add_dependencies(tilefuzz-compiler tilefuzz-tablegen)

tilefuzz_static_archives(tilefuzz-mlir-opt MLIROptLib)
tilefuzz_program(tile-opt PCH mlir SOURCES TileOpt.cpp
                 LINK tilefuzz-compiler tilefuzz-mlir-opt)

add_subdirectory(test)
