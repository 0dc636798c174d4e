#pragma once

#include "core/runfile/editing/data_sample.h"
#include "ui/theme/theme.h"

#include <QImage>
#include <QWidget>

namespace paceline {

/// Shows samples as thumbnails, each above its label. It shows as many as fit into three rows.
class SampleGrid : public QWidget {
    Q_OBJECT

public:
    explicit SampleGrid(const Theme& theme);

    /// Converts the samples to images, and may be called on any thread. The result is empty unless their shape is H×W,
    /// C×H×W or H×W×C, with 1, 3 or 4 channels and at least 4 pixels each way.
    static QList<QImage> makePictures(const DataSample& sample);
    void display(QList<QImage> pictures, QStringList labels);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    const Theme& theme_;
    QList<QImage> pictures_;
    QStringList labels_;
};

} // namespace paceline
