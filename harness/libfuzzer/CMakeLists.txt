tilefuzz_library(libfuzzer
  SOURCES Breeder.cpp Result.cpp Rigs.cpp Scout.cpp
  LINK tilefuzz-campaign tilefuzz-targets)

include(Instrumented)
if(NOT TILEFUZZ_LIBFUZZER)
  add_custom_target(fuzzers
    COMMAND ${CMAKE_COMMAND} -E echo
            "Clang's runtime libraries are missing: run 'make fuzzers'."
    COMMAND ${CMAKE_COMMAND} -E false
    VERBATIM)
  return()
endif()

# Text is mutated blindly, so these two also trace comparisons.
tilefuzz_instrument(program standard -fsanitize=fuzzer-no-link)
tilefuzz_instrument(emulator standard -fsanitize=fuzzer-no-link)

tilefuzz_program(fuzz-tile-parser SOURCES targets/TileParser.cpp targets/WordMutator.cpp
                 LINK tilefuzz-program-instrumented)
tilefuzz_program(fuzz-ptx-parser SOURCES targets/PtxParser.cpp targets/WordMutator.cpp
                 LINK tilefuzz-emulator-instrumented)

# One build counts edges for libFuzzer and lines for llvm-cov. Workers are
# killed, so their profiles must be mapped files, which needs the relocation.
set(profile -fprofile-instr-generate=/dev/null)
set(counters
  -fsanitize-coverage=inline-8bit-counters,pc-table ${profile}
  -fcoverage-mapping
  "SHELL:-mllvm -runtime-counter-relocation")
tilefuzz_instrument(tile tile ${counters})
tilefuzz_instrument(compiler mlir ${counters})
target_link_options(tilefuzz-compiler-instrumented INTERFACE ${profile})

tilefuzz_program(tilefuzz-builtin-sanitized
  SOURCES targets/Sanitizers.cpp ../targets/builtin/Main.cpp
  LINK tilefuzz-builtin-target tilefuzz-compiler-instrumented)
add_dependencies(tilefuzz-builtin-sanitized fork-at-input)
target_compile_definitions(tilefuzz-builtin-sanitized PRIVATE
  TILEFUZZ_VERSION="${PROJECT_VERSION}" TILEFUZZ_SANITIZED)

tilefuzz_program(fuzz-compiler
  SOURCES targets/Compiler.cpp targets/Examiner.cpp targets/Lockstep.cpp
          targets/Sanitizers.cpp ../devices/EmulatorBackend.cpp
  LINK tilefuzz-libfuzzer tilefuzz-emulator tilefuzz-compiler-instrumented)

set(fuzzers fuzz-compiler fuzz-tile-parser fuzz-ptx-parser)
foreach(fuzzer ${fuzzers})
  target_link_options(${fuzzer} PRIVATE -fsanitize=fuzzer)
endforeach()
add_custom_target(fuzzers)
add_dependencies(fuzzers ${fuzzers} tilefuzz-builtin-sanitized programs)

# The two sanitized programs again, around a compiler that overflows.
set(symbol "_ZN8tilefuzz8compiler8Compiler7compileERKNS_7program7ProgramERKSt3setINSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEESt4lessISC_ESaISC_EESI_")
tilefuzz_library(overflow SOURCES test/Overflow.cpp LINK tilefuzz-program)
target_compile_definitions(tilefuzz-overflow
                           PRIVATE TILEFUZZ_COMPILE_SYMBOL="${symbol}")
target_compile_options(tilefuzz-overflow PRIVATE ${TILEFUZZ_SANITIZERS}
                       "SHELL:-Xclang -fno-validate-pch")
foreach(pair "fuzzer;fuzz-compiler" "adapter;tilefuzz-builtin-sanitized")
  list(POP_FRONT pair name)
  add_executable(overflowing-${name} $<TARGET_OBJECTS:${pair}>)
  get_property(libraries TARGET ${pair} PROPERTY LINK_LIBRARIES)
  get_property(options TARGET ${pair} PROPERTY LINK_OPTIONS)
  target_link_libraries(overflowing-${name} tilefuzz-overflow ${libraries})
  target_link_options(overflowing-${name} PRIVATE ${options} -Wl,--wrap=${symbol})
  set_target_properties(overflowing-${name} PROPERTIES LINKER_LANGUAGE CXX
                        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test)
endforeach()

tilefuzz_test(libfuzzer
  SOURCES test/BreederTest.cpp test/EngineTest.cpp
  LINK tilefuzz-libfuzzer
  NEEDS fuzzers overflowing-fuzzer overflowing-adapter)

# Each target by itself, briefly.
add_test(NAME libfuzzer.compiler COMMAND fuzz-compiler -runs=12 -seed=1)
foreach(kind tile ptx)
  add_test(NAME libfuzzer.${kind}-parser
           COMMAND ${PROJECT_SOURCE_DIR}/scripts/fuzz-parser ${kind} ${kind}
                   -runs=1000 -seed=1)
  set_tests_properties(libfuzzer.${kind}-parser PROPERTIES
    ENVIRONMENT TILEFUZZ_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
endforeach()
