tilefuzz_library(triton
  SOURCES Evidence.cpp Folding.cpp IrExpressions.cpp Numerics.cpp OwnIr.cpp PrintIr.cpp
          Idioms.cpp Implied.cpp Phrasing.cpp PrintPythonCalls.cpp
          PrintPythonControl.cpp
          PrintPython.cpp Probes.cpp PythonExpressions.cpp Refusals.cpp
          Script.cpp Signature.cpp TritonTarget.cpp
  LINK tilefuzz-emit)

tilefuzz_adapter(adapter)

tilefuzz_test(triton
  SOURCES test/AdviceTest.cpp test/DocumentTest.cpp test/FoldingTest.cpp
          test/LegalizeTest.cpp test/PrintIrTest.cpp
          test/PrintPythonTest.cpp test/RefusalsTest.cpp test/ScriptTest.cpp
          test/SignatureTest.cpp test/StartTest.cpp test/TritonTargetTest.cpp
  LINK tilefuzz-targets tilefuzz-triage tilefuzz-generator
  NEEDS tilefuzz tilefuzz-device)
set_property(SOURCE test/DocumentTest.cpp test/ScriptTest.cpp
                    test/StartTest.cpp test/TritonTargetTest.cpp APPEND PROPERTY
             COMPILE_DEFINITIONS TILEFUZZ_TEST_PYTHON="${TILEFUZZ_TEST_PYTHON}"
             TILEFUZZ_TEST_NEWEST_PYTHON="${TILEFUZZ_TEST_NEWEST_PYTHON}"
             TILEFUZZ_TEST_TORCH_PYTHON="${TILEFUZZ_TEST_TORCH_PYTHON}")

add_test(NAME triton.adapter
         COMMAND ${TILEFUZZ_TEST_PYTHON} -m pytest -q -p no:cacheprovider test
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(triton.adapter PROPERTIES
                     ENVIRONMENT TILEFUZZ_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
