#pragma once

#include "ui/editor/sample_grid.h"
#include "ui/shared/run_document.h"
#include "ui/widgets/background.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/table_view.h"

class QPlainTextEdit;

namespace paceline {

/// Shows the first samples of a built-in model's data as pictures, as a table or as text. The files are read on a
/// background thread, and only when a setting that affects the samples has changed.
class DataPreview : public QWidget {
    Q_OBJECT

public:
    DataPreview(RunDocument& document, const Theme& theme);

    /// Follows the document, and returns whether the preview is visible.
    bool refresh();
    /// The number of samples in one epoch, or 0 if that is unknown.
    [[nodiscard]] int64_t trainSamples() const { return trainAndValidationCounts().first; }
    /// The shape of one sample. It is empty if that is unknown.
    [[nodiscard]] const Shape& sampleShape() const { return sample_.shape; }

Q_SIGNALS:
    /// trainSamples() or sampleShape() may have changed.
    void changed();

private:
    [[nodiscard]] std::pair<int64_t, int64_t> trainAndValidationCounts() const;
    [[nodiscard]] static Table sampleTable(const DataSample& sample);
    void startLoading();
    /// Ends the reading of `source`. If the settings have changed meanwhile, it starts another, and returns false.
    bool finishLoading(const DataSource& source);
    void display(const DataSample& sample, const QList<QImage>& pictures);
    void refreshSummary();

    RunDocument& document_;
    DataSource source_;
    bool isLoading_ = false; ///< Only one reading runs at a time, since typing a path would start one for each pause.
    DataSample sample_;      ///< Its `inputs` are dropped once they are shown.
    QLabel* summary_;
    QLabel* notes_;
    Banner* notice_;
    SampleGrid* pictureView_;
    TableView* tableView_;
    QPlainTextEdit* textView_;
    BackgroundRunner background_;
};

} // namespace paceline
