# The target toy_model: it trains the model into ${model}, and lets others include its headers.
set(PYTHON python3 CACHE STRING "The Python that trains the model")
execute_process(COMMAND "${PYTHON}" -c "import flatbuffers, numpy, onnx, tflite"
                RESULT_VARIABLE missing ERROR_QUIET)
if(missing)
  message(FATAL_ERROR "Training the model needs the packages in ${CMAKE_CURRENT_LIST_DIR}/requirements.txt. "
                      "Install them for ${PYTHON}, or set PYTHON to one that has them.")
endif()
set(model "${CMAKE_BINARY_DIR}/model")
add_custom_command(OUTPUT "${model}/recording.h"
  COMMAND "${PYTHON}" "${CMAKE_CURRENT_LIST_DIR}/train.py" "${model}"
  DEPENDS "${CMAKE_CURRENT_LIST_DIR}/train.py" VERBATIM)
add_library(toy_model INTERFACE "${model}/recording.h")
target_include_directories(toy_model INTERFACE "${model}")
