#include "ui/editor/data_preview.h"

#include "core/support/files.h"
#include "core/support/number_text.h"
#include "core/support/wording.h"
#include "ui/editor/form/field_row.h"
#include "ui/editor/form/workload_kind.h"
#include "ui/widgets/parts.h"

#include <QPlainTextEdit>

namespace paceline {

DataPreview::DataPreview(RunDocument& document, const Theme& theme)
    : document_(document), summary_(makeFormNote("dataSummary")), notes_(makeFormNote("dataNotes")),
      notice_(new Banner("dataNotice")), pictures_(new SampleGrid(theme)),
      rows_(new TableView(theme, tr("The first samples"), "sampleRows", 1 << 16)), text_(new QPlainTextEdit) {
    text_->setObjectName("textPreview");
    text_->setAccessibleName(tr("The first samples"));
    text_->setReadOnly(true);
    text_->setTabChangesFocus(true);
    text_->setFont(fixedFont());
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 12, 0, 0);
    layout->setSpacing(8);
    layout->addWidget(makeLabel(tr("Preview"), "heading"));
    layout->addWidget(summary_);
    layout->addWidget(notes_);
    layout->addWidget(notice_);
    for (QWidget* view : std::initializer_list<QWidget*>{pictures_, rows_, text_}) {
        view->setFixedHeight(pictures_->height());
        layout->addWidget(view);
    }
    load();
}

bool DataPreview::refresh() {
    const RunConfig& config = document_.config();
    if (const QJsonObject source = DataSample::sourceOf(config.settings); std::exchange(source_, source) != source) {
        load();
    }
    summarise();
    setVisible(isOffered(*findField({"workload", "model", "layers"}), config));
    return !isHidden();
}

void DataPreview::load() {
    display({}, {});
    notice_->say(source_.isEmpty() ? tr("Name the data's folder on this machine to see its first samples.")
                                   : tr("Reading the data…"),
                 {});
    if (source_.isEmpty() || std::exchange(loading_, true)) {
        return;
    }
    const auto isCurrent = [this, source = source_] {
        loading_ = false;
        if (source != source_) {
            load();
        }
        return source == source_;
    };
    background_.run(
        [source = source_] {
            DataSample glimpse = DataSample::take(source);
            QList<QImage> pictures = SampleGrid::picturesOf(glimpse);
            return std::pair(std::move(glimpse), std::move(pictures));
        },
        [this, isCurrent](const std::pair<DataSample, QList<QImage>>& result) {
            if (isCurrent()) {
                notice_->say(result.first.inputs.empty() ? tr("The samples are too large to show.") : QString(), {});
                display(result.first, result.second);
            }
        },
        [this, isCurrent](const Message& reason) {
            if (isCurrent()) {
                notice_->say(wording(reason), "warning", tr("Read again"), [this] {
                    load();
                    document_.check();
                });
            }
        });
}

Table DataPreview::rowsOf(const DataSample& glimpse) const {
    const auto columns = static_cast<qsizetype>(std::min<int64_t>(32, elementCount(glimpse.shape)));
    Table table{{tr("Label")}, "l" + QString(columns, 'r')};
    for (qsizetype column = 0; column < columns; ++column) {
        table.headings << glimpse.columns.value(column, QString::number(column));
    }
    for (const std::vector<float>& values : glimpse.inputs) {
        QStringList row = {glimpse.labels[table.rows.size()]};
        std::for_each_n(values.begin(), columns, [&](float value) { row << QLocale().toString(value, 'g', 6); });
        table.rows << row;
    }
    return table;
}

void DataPreview::display(const DataSample& glimpse, const QList<QImage>& pictures) {
    glimpse_ = glimpse;
    glimpse_.inputs.clear();
    QStringList notes;
    for (const Message& note : glimpse.notes) {
        notes << wording(note);
    }
    notes_->setText(notes.join('\n'));
    notes_->setVisible(!notes.isEmpty());
    const bool isText = glimpse.format == "text";
    pictures_->setVisible(!pictures.isEmpty());
    rows_->setVisible(!glimpse.inputs.empty() && !isText && pictures.isEmpty());
    text_->setVisible(!glimpse.inputs.empty() && isText);
    if (!pictures.isEmpty()) {
        pictures_->display(pictures, glimpse.labels);
    } else if (isText) {
        constexpr qsizetype mostBytes = 8192;
        QByteArray bytes;
        for (const std::vector<float>& values : glimpse.inputs) {
            std::for_each_n(values.begin(), std::min<qsizetype>(std::ssize(values), mostBytes - bytes.size()),
                            [&](float value) { bytes += static_cast<char>(static_cast<uint8_t>(value)); });
        }
        text_->setPlainText(QString::fromUtf8(bytes));
    } else if (!glimpse.inputs.empty()) {
        rows_->display(rowsOf(glimpse));
    }
    summarise();
    Q_EMIT changed();
}

std::pair<int64_t, int64_t> DataPreview::counts() const {
    const QJsonValue fraction = valueAt(document_.config().settings, "workload.dataset.validation_fraction");
    return glimpse_.split(fraction.isDouble() ? std::optional(fraction.toDouble()) : std::nullopt);
}

void DataPreview::summarise() {
    const auto [train, validation] = counts();
    const QString shape = QString::fromStdString(shapeText(glimpse_.shape)).replace('x', u'×');
    summary_->setVisible(!glimpse_.format.isEmpty());
    summary_->setText(train == 0
                          ? tr("Values per sample: %1. The table is large, so it is counted at launch.").arg(shape)
                          : tr("Samples: %1 for training, %2 for validation. Values per sample: %3.")
                                .arg(countText(train), countText(validation), shape));
}

} // namespace paceline
