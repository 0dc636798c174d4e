#pragma once

#include "ui/pictures/picture.h"
#include "ui/widgets/file_export.h"

namespace paceline {

/// Saves a chart or a timeline as PNG, SVG or PDF.
class PictureExport : public FileExport {
    Q_OBJECT

public:
    using FileExport::FileExport;

    /// Opens a save dialog. It proposes a file beside the run's directory, named after the picture's title.
    void askToSave(const Picture& picture, const QString& runPath);
};

} // namespace paceline
