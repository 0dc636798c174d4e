#pragma once

#include <QString>

namespace paceline {

constexpr const char* demoFileName = "fashion-cnn.yaml";

/// The path of the user's own copy of one of resources/examples, made on first use. The demo is pinned to cores that
/// this process may use; a copy that differs in nothing else is pinned anew once its cores are out of reach. Throws a
/// Failure.
QString ownExample(const QString& fileName);

} // namespace paceline
