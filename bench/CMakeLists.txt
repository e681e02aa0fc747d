tilefuzz_library(census SOURCES
  Census.cpp
  Liveness.cpp
  Noticing.cpp
  Trace.cpp
  Triggers.cpp
  LINK tilefuzz-generator)

tilefuzz_program(generator-census SOURCES GeneratorCensus.cpp
  LINK tilefuzz-census)

tilefuzz_program(report-bench SOURCES ReportBench.cpp LINK tilefuzz-campaign)
add_dependencies(report-bench tilefuzz)

tilefuzz_library(round-trip SOURCES RoundTrip.cpp
  LINK tilefuzz-ttir tilefuzz-targets)
add_dependencies(tilefuzz-round-trip tilefuzz-device)
tilefuzz_program(import-check SOURCES ImportCheck.cpp
  LINK tilefuzz-round-trip tilefuzz-generator)

tilefuzz_test(census SOURCES
  test/CensusTest.cpp
  test/NoticingTest.cpp
  test/TriggersTest.cpp
  LINK tilefuzz-census)

tilefuzz_test(round-trip SOURCES test/RoundTripTest.cpp
  LINK tilefuzz-round-trip tilefuzz-generator)
set_property(SOURCE test/RoundTripTest.cpp APPEND PROPERTY
             COMPILE_DEFINITIONS TILEFUZZ_TEST_PYTHON="${TILEFUZZ_TEST_PYTHON}")

tilefuzz_library(proof SOURCES CodeChange.cpp FaultSearch.cpp KnownNights.cpp
  Tolerance.cpp
  LINK tilefuzz-campaign tilefuzz-targets)
add_dependencies(tilefuzz-proof tilefuzz-builtin tilefuzz-device)
tilefuzz_program(pass-firing SOURCES PassFiring.cpp LINK tilefuzz-proof)
tilefuzz_program(known-findings SOURCES KnownFindings.cpp LINK tilefuzz-proof)
tilefuzz_program(planted-faults SOURCES PlantedFaults.cpp LINK tilefuzz-proof)

tilefuzz_library(recall-times SOURCES Recall.cpp
  LINK tilefuzz-campaign tilefuzz-targets)
add_dependencies(tilefuzz-recall-times tilefuzz-device)
tilefuzz_program(recall SOURCES RecallBench.cpp LINK tilefuzz-recall-times)
tilefuzz_test(recall SOURCES test/RecallTest.cpp LINK tilefuzz-recall-times
  NEEDS tilefuzz-builtin)

tilefuzz_library(deletions SOURCES Deletions.cpp LINK tilefuzz-emulator tilefuzz-run)
tilefuzz_program(missing-sync SOURCES MissingSync.cpp LINK tilefuzz-deletions)
tilefuzz_test(deletions SOURCES test/DeletionsTest.cpp LINK tilefuzz-deletions)

tilefuzz_program(tensor-core-vectors SOURCES TensorCoreVectors.cpp
  LINK tilefuzz-emulator tilefuzz-workers)

tilefuzz_library(gpu-kernel
  SOURCES GpuKernel.cpp ../harness/devices/Driver.cpp
  LINK tilefuzz-proof)
target_include_directories(tilefuzz-gpu-kernel SYSTEM
                           PUBLIC ${TILEFUZZ_CUDA_INCLUDE_DIR})
tilefuzz_program(kernel-speed SOURCES KernelSpeed.cpp LINK tilefuzz-gpu-kernel)
tilefuzz_program(launch-artifacts SOURCES LaunchArtifacts.cpp
  LINK tilefuzz-gpu-kernel)

tilefuzz_test(proof SOURCES test/CodeChangeTest.cpp test/FaultSearchTest.cpp
  test/KnownNightsTest.cpp
  LINK tilefuzz-proof)

add_subdirectory(speed)
