#pragma once

#include "core/export/exports.h"

#include <QTemporaryDir>

namespace paceline {

/// A folder that an export writes. The files are gathered in a hidden folder, and get their place only on commit().
///
/// A hidden file in the result lists what the export wrote. By that list a later export replaces those files, and no
/// others. Even with `replacesOtherFiles`, a file stays unless the export has one of the same name.
class OutputFolder {
public:
    /// Throws a Failure if the request's path is among a run's own files, or holds other files than an earlier export.
    /// `request` must outlive this object.
    explicit OutputFolder(const ExportRequest& request);

    /// A hidden folder for temporary files, on the target's file system. The first call makes it.
    [[nodiscard]] QString scratch();
    /// Where to gather the files. It is within scratch(), and the caller makes it.
    [[nodiscard]] QString gathered() { return scratch() + "/gathered"; }
    /// Throws a Failure, and leaves the target as it was, if a file can't get its place.
    void commit();

private:
    void requireOnlyEarlierExport() const;
    void moveIntoExistingFolder(const QStringList& names);
    [[nodiscard]] Failure otherFileFailure(const QString& name) const;

    const ExportRequest& request_;
    const QString target_; ///< It is absolute, and has no symbolic links.
    std::optional<QTemporaryDir> scratch_;
};

} // namespace paceline
