#pragma once

// Copies the example run files of resources/examples into the user's data folder, where they can be edited and run.

#include <QString>

namespace paceline {

constexpr const char* demoFileName = "fashion-cnn.yaml";

/// Returns the path of the user's copy of an example, and makes that copy on first use. Throws a Failure.
///
/// The demo's ranks are pinned to cores that this process may use. If an existing copy names other cores, and the user
/// has changed nothing else in it, it is pinned again.
QString userCopyOfExample(const QString& fileName);

} // namespace paceline
