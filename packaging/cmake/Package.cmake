# The Debian package. docs/install.md gives the reason for each dependency.
set(PACELINE_PACKAGER "Paceline <paceline@paceline.invalid>" CACHE STRING "The Debian package's Maintainer field")

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME paceline)
set(CPACK_PACKAGE_CONTACT ${PACELINE_PACKAGER})
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "train PyTorch models on a few mismatched machines")
set(CPACK_PACKAGE_DESCRIPTION [[
Paceline is a desktop app and a command line for training on local and SSH
hosts, with no scheduler. Each device gets as much work as it can do. It shows
throughput, divergence and every rank's timeline live, and writes reports.

PyTorch is not part of the package. Paceline uses an environment that you
have, or makes one in your home folder with "paceline runtime install".]])
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/DebianPolicy.cmake)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What is loaded or run later, which dpkg-shlibdeps can't see.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "python3 (>= 3.8), openssh-client, libqt6svg6, qt6-qpa-plugins, fonts-dejavu-core")
set(recommended "g++ (>= 4:12)" python3-dev python3-venv ca-certificates git dataset-fashion-mnist fonts-inter
    fonts-wqy-microhei qt6-translations-l10n xdg-utils)
list(JOIN recommended ", " CPACK_DEBIAN_PACKAGE_RECOMMENDS)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, ccache, qt6-wayland")
include(CPack)
