cmake_minimum_required(VERSION 3.25)
project(Paceline VERSION 0.1.0 LANGUAGES CXX)

include(packaging/cmake/Toolchain.cmake)
include(CTest)

find_package(Qt6 6.4 REQUIRED COMPONENTS Core Network Widgets Svg PrintSupport LinguistTools)

add_subdirectory(core)
add_subdirectory(ui)
add_subdirectory(app)
if(BUILD_TESTING)
    add_subdirectory(tests)
endif()

# message(code, text) marks a string for translation, with its code as the context.
add_custom_target(translation_template
    COMMAND Qt6::lupdate -no-obsolete -tr-function-alias translate+=message -extensions cpp,h -I . app core ui
            -ts ${PROJECT_BINARY_DIR}/paceline.ts
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
