#pragma once

#include "ui/editor/sample_grid.h"
#include "ui/shared/run_document.h"
#include "ui/widgets/background.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/table_view.h"

class QPlainTextEdit;

namespace paceline {

/// The first samples of a built-in model's data: pictures, rows or text. It reads them off the window's thread.
class DataPreview : public QWidget {
    Q_OBJECT

public:
    DataPreview(RunDocument& document, const Theme& theme);

    /// Returns whether it is shown.
    bool refresh();
    /// The samples that an epoch has; 0 if that isn't known.
    [[nodiscard]] int64_t trainSamples() const { return counts().first; }
    /// Empty if it isn't known.
    [[nodiscard]] const Shape& sampleShape() const { return glimpse_.shape; }

Q_SIGNALS:
    void changed();

private:
    [[nodiscard]] std::pair<int64_t, int64_t> counts() const;
    [[nodiscard]] Table rowsOf(const DataSample& glimpse) const;
    void load();
    void display(const DataSample& glimpse, const QList<QImage>& pictures);
    void summarise();

    RunDocument& document_;
    QJsonObject source_;
    bool loading_ = false; ///< One at a time: a path that is being typed would start many.
    DataSample glimpse_;
    QLabel* summary_;
    QLabel* notes_;
    Banner* notice_;
    SampleGrid* pictures_;
    TableView* rows_;
    QPlainTextEdit* text_;
    Background background_;
};

} // namespace paceline
