#include "ui/editor/data_preview.h"

#include "core/support/number_text.h"
#include "core/support/wording.h"
#include "ui/editor/form/form_notes.h"
#include "ui/editor/form/workload_kind.h"
#include "ui/widgets/parts.h"

#include <QPlainTextEdit>

namespace paceline {
namespace {

/// The index of TableView's wide column. No table has such a column, so each is only as wide as its content.
constexpr int noWideSampleColumn = 1 << 16;

/// What the background thread hands to the window.
struct LoadedPreview {
    DataSample sample = {};
    QList<QImage> pictures = {};
};

/// Joins the samples of a text corpus, whose values are bytes, back into the start of the text.
QString corpusStartText(const DataSample& sample) {
    constexpr qsizetype maxBytes = 8192;
    QByteArray bytes;
    for (const std::vector<float>& values : sample.inputs) {
        for (size_t index = 0; index < values.size() && bytes.size() < maxBytes; ++index) {
            bytes += static_cast<char>(static_cast<uint8_t>(values[index]));
        }
    }
    return QString::fromUtf8(bytes);
}

} // namespace

DataPreview::DataPreview(RunDocument& document, const Theme& theme)
    : document_(document), summary_(makeFormNote("dataSummary")), notes_(makeFormNote("dataNotes")),
      notice_(new Banner("dataNotice")), pictureView_(new SampleGrid(theme)),
      tableView_(new TableView(theme, tr("The first samples"), "sampleRows", noWideSampleColumn)),
      textView_(new QPlainTextEdit) {
    textView_->setObjectName("textPreview");
    textView_->setAccessibleName(tr("The first samples"));
    textView_->setReadOnly(true);
    textView_->setTabChangesFocus(true);
    textView_->setFont(fixedFont());
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 12, 0, 0);
    layout->setSpacing(8);
    layout->addWidget(makeLabel(tr("Preview"), "heading"));
    layout->addWidget(summary_);
    layout->addWidget(notes_);
    layout->addWidget(notice_);
    for (QWidget* view : QWidgetList{pictureView_, tableView_, textView_}) {
        view->setFixedHeight(pictureView_->height());
        layout->addWidget(view);
    }
    startLoading();
}

bool DataPreview::refresh() {
    const RunConfig& config = document_.config();
    const DataSource source = DataSample::sourceOf(config.settings);
    if (source != source_) {
        source_ = source;
        startLoading();
    }
    refreshSummary();
    const bool hasBuiltInModel = isOffered(*findField({"workload", "model", "layers"}), config);
    setVisible(hasBuiltInModel);
    return hasBuiltInModel;
}

void DataPreview::startLoading() {
    display({}, {});
    if (source_.isEmpty()) {
        notice_->showMessage(tr("Name the data's folder on this machine to see its first samples."), {});
        return;
    }
    notice_->showMessage(tr("Reading the data…"), {});
    if (isLoading_) {
        return; // finishLoading() will notice that the source has changed.
    }
    isLoading_ = true;

    const auto read = [source = source_] {
        LoadedPreview loaded{.sample = DataSample::read(source)};
        loaded.pictures = SampleGrid::makePictures(loaded.sample);
        return loaded;
    };
    const auto onRead = [this, source = source_](const LoadedPreview& loaded) {
        if (finishLoading(source)) {
            notice_->showMessage(loaded.sample.inputs.empty() ? tr("The samples are too large to show.") : QString(),
                                 {});
            display(loaded.sample, loaded.pictures);
        }
    };
    const auto onFailed = [this, source = source_](const Message& reason) {
        if (finishLoading(source)) {
            notice_->showMessage(wording(reason), "warning", tr("Read again"), [this] {
                startLoading();
                document_.check(); // Validation reads the data too.
            });
        }
    };
    background_.run(read, onRead, onFailed);
}

bool DataPreview::finishLoading(const DataSource& source) {
    isLoading_ = false;
    if (source != source_) {
        startLoading();
        return false;
    }
    return true;
}

Table DataPreview::sampleTable(const DataSample& sample) {
    constexpr int64_t maxColumns = 32;
    constexpr int significantDigits = 6;
    const auto columnCount = static_cast<qsizetype>(std::min(maxColumns, elementCount(sample.shape)));
    Table table{.headings = {tr("Label")}, .alignment = "l" + QString(columnCount, 'r')};
    for (qsizetype column = 0; column < columnCount; ++column) {
        table.headings << sample.columns.value(column, QString::number(column));
    }
    for (const std::vector<float>& values : sample.inputs) {
        QStringList row = {sample.labels[table.rows.size()]};
        for (qsizetype column = 0; column < columnCount; ++column) {
            row << QLocale().toString(values[static_cast<size_t>(column)], 'g', significantDigits);
        }
        table.rows << row;
    }
    return table;
}

void DataPreview::display(const DataSample& sample, const QList<QImage>& pictures) {
    sample_ = sample;
    sample_.inputs.clear();
    QStringList notes;
    for (const Message& note : sample.notes) {
        notes << wording(note);
    }
    notes_->setText(notes.join('\n'));
    notes_->setVisible(!notes.isEmpty());

    const bool hasValues = !sample.inputs.empty();
    const bool isText = sample.format == DataFormat::Text;
    pictureView_->setVisible(!pictures.isEmpty());
    tableView_->setVisible(hasValues && !isText && pictures.isEmpty());
    textView_->setVisible(hasValues && isText);
    if (!pictures.isEmpty()) {
        pictureView_->display(pictures, sample.labels);
    } else if (isText) {
        textView_->setPlainText(corpusStartText(sample));
    } else if (hasValues) {
        tableView_->display(sampleTable(sample));
    }
    refreshSummary();
    Q_EMIT changed();
}

std::pair<int64_t, int64_t> DataPreview::trainAndValidationCounts() const {
    return sample_.split(document_.config().settings.workload.dataset.validationFraction);
}

void DataPreview::refreshSummary() {
    const auto [trainCount, validationCount] = trainAndValidationCounts();
    const QString shape = shapeDisplayText(sample_.shape);
    summary_->setVisible(sample_.format.has_value());
    if (trainCount == 0) {
        summary_->setText(tr("Values per sample: %1. The table is large, so it is counted at launch.").arg(shape));
    } else {
        summary_->setText(tr("Samples: %1 for training, %2 for validation. Values per sample: %3.")
                              .arg(countText(trainCount), countText(validationCount), shape));
    }
}

} // namespace paceline
