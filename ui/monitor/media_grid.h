#pragma once

#include "ui/monitor/media_model.h"
#include "ui/theme/theme.h"

#include <QTableView>

namespace paceline {

/// Draws a MediaModel: wrapped texts, thumbnails, and wrapped names above them. All texts are drawn as plain text.
///
/// All rows have one height, so that drawing costs the same however many steps there are.
class MediaGrid : public QTableView {
    Q_OBJECT

public:
    MediaGrid(const Theme& theme, MediaModel& model);

    /// Shares the width among the names, and makes the rows as high as some of them need.
    void fitCells();

Q_SIGNALS:
    void copyRequested();

protected:
    void resizeEvent(QResizeEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    [[nodiscard]] int heightOfRow(int row, int columnPixels) const;

    MediaModel& model_;
};

} // namespace paceline
