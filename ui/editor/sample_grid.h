#pragma once

#include "core/runfile/editing/data_sample.h"
#include "ui/theme/theme.h"

#include <QImage>
#include <QWidget>

namespace paceline {

/// Samples as pictures, each with its label: as many as fit in three rows.
class SampleGrid : public QWidget {
    Q_OBJECT

public:
    explicit SampleGrid(const Theme& theme);

    /// Empty unless the samples have a picture's shape: grey, or with 1, 3 or 4 channels first or last.
    static QList<QImage> picturesOf(const DataSample& glimpse);
    void display(QList<QImage> pictures, QStringList labels);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    const Theme& theme_;
    QList<QImage> pictures_;
    QStringList labels_;
};

} // namespace paceline
