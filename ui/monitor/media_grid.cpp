#include "ui/monitor/media_grid.h"

#include <QHeaderView>
#include <QKeyEvent>
#include <QPainter>
#include <QScrollBar>
#include <QStyledItemDelegate>
#include <QTextLayout>

namespace paceline {
namespace {

constexpr QMargins mediaCellPadding(8, 6, 8, 6);
constexpr int maxLinesInMediaCell = 6;
constexpr int maxLinesInMediaHeading = 2;

/// Breaks a text into lines of at most `width` pixels. If it has more than `maxLines`, the last ends in an ellipsis.
QStringList wrappedLines(const QString& text, const QFont& font, int width, int maxLines) {
    const QString flowing = text.trimmed().replace('\t', "    ").replace('\n', QChar::LineSeparator);
    QTextLayout layout(flowing, font);
    QTextOption option;
    option.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    layout.setTextOption(option);
    layout.beginLayout();
    QStringList lines;
    for (QTextLine line = layout.createLine(); line.isValid(); line = layout.createLine()) {
        if (lines.size() == maxLines) {
            lines.last() = QFontMetrics(font).elidedText(lines.last() + " …", Qt::ElideRight, width);
            break;
        }
        line.setLineWidth(width);
        lines << flowing.mid(line.textStart(), line.textLength()).remove(QChar::LineSeparator);
    }
    layout.endLayout();
    return lines;
}

/// Draws as many lines as `area` has room for, with the painter's font and pen.
void paintWrappedText(QPainter& painter, const QRect& area, const QString& text) {
    const int lineHeight = painter.fontMetrics().lineSpacing();
    QRect lineArea(area.topLeft(), QSize(area.width(), lineHeight));
    const int maxLines = std::max(1, area.height() / lineHeight);
    for (const QString& line : wrappedLines(text, painter.font(), area.width(), maxLines)) {
        painter.drawText(lineArea, Qt::AlignLeft | Qt::TextSingleLine, line);
        lineArea.translate(0, lineHeight);
    }
}

/// Draws one text or thumbnail.
class MediaCellPainter : public QStyledItemDelegate {
public:
    MediaCellPainter(const Theme& theme, QObject* parent) : QStyledItemDelegate(parent), theme_(theme) {}

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        painter->save();
        painter->setClipRect(option.rect);
        if (option.state.testFlag(QStyle::State_Selected)) {
            painter->fillRect(option.rect, theme_.colour("accentSoft"));
        }
        painter->setPen(theme_.colour("grid"));
        painter->drawLine(option.rect.topLeft(), option.rect.topRight());
        if (option.state.testFlag(QStyle::State_HasFocus)) {
            painter->setPen(theme_.colour("accent"));
            painter->drawRect(option.rect.adjusted(0, 0, -1, -1));
        }
        const QRect area = option.rect - mediaCellPadding;
        const auto image = index.data(Qt::DecorationRole).value<QImage>();
        if (image.isNull()) {
            painter->setFont(option.font);
            painter->setPen(theme_.colour("text"));
            paintWrappedText(*painter, area, index.data().toString());
        } else {
            const QSizeF size = image.deviceIndependentSize();
            painter->setRenderHint(QPainter::SmoothPixmapTransform);
            painter->drawImage(QRectF(area.topLeft(), size.scaled(size.boundedTo(area.size()), Qt::KeepAspectRatio)),
                               image);
        }
        painter->restore();
    }

private:
    const Theme& theme_;
};

/// Draws the names or the steps. A name may be a whole prompt, so it wraps.
class MediaHeader : public QHeaderView {
public:
    MediaHeader(const Theme& theme, Qt::Orientation orientation) : QHeaderView(orientation), theme_(theme) {
        setSectionResizeMode(Fixed);
    }

protected:
    void paintSection(QPainter* painter, const QRect& rect, int section) const override {
        QFont headingFont = font();
        painter->fillRect(rect, theme_.colour("card"));
        if (orientation() == Qt::Horizontal) {
            headingFont.setWeight(QFont::DemiBold);
            painter->setPen(theme_.colour("text"));
        } else {
            painter->setPen(theme_.colour("grid"));
            painter->drawLine(rect.topLeft(), rect.topRight());
            painter->setPen(theme_.colour("muted"));
        }
        painter->setFont(headingFont);
        paintWrappedText(*painter, rect - mediaCellPadding, model()->headerData(section, orientation()).toString());
    }

private:
    const Theme& theme_;
};

} // namespace

MediaGrid::MediaGrid(const Theme& theme, MediaModel& model) : model_(model) {
    setObjectName("mediaGrid");
    setAccessibleName(tr("Texts and images, by name and step"));
    setHorizontalHeader(new MediaHeader(theme, Qt::Horizontal));
    setVerticalHeader(new MediaHeader(theme, Qt::Vertical));
    setItemDelegate(new MediaCellPainter(theme, this));
    setModel(&model);
    setShowGrid(false);
    setCornerButtonEnabled(false);
    setTabKeyNavigation(false);
    setEditTriggers(NoEditTriggers);
    setSelectionMode(SingleSelection);
    setHorizontalScrollMode(ScrollPerPixel);
    setVerticalScrollMode(ScrollPerPixel);
    // A scroll bar that comes and goes would change the columns' width, and with that the rows' height.
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
    connect(&theme, &Theme::changed, viewport(), qOverload<>(&QWidget::update));
}

int MediaGrid::heightOfRow(int row, int columnPixels) const {
    constexpr int maxMeasuredColumns = 16;
    const int textPixels = columnPixels - mediaCellPadding.left() - mediaCellPadding.right();
    int height = fontMetrics().lineSpacing();
    for (int column = 0; column < model_.columnCount(); ++column) {
        const QModelIndex cell = model_.index(row, column);
        const MediaPlace* place = model_.placeAt(cell);
        if (place != nullptr && place->isImage) {
            height = std::max(height, MediaModel::thumbnailPixels);
        } else if (place != nullptr && column < maxMeasuredColumns) {
            const QStringList lines = wrappedLines(cell.data().toString(), font(), textPixels, maxLinesInMediaCell);
            height = std::max(height, static_cast<int>(lines.size()) * fontMetrics().lineSpacing());
        }
    }
    return height;
}

void MediaGrid::fitCells() {
    constexpr int minColumnPixels = 200;
    constexpr int maxMeasuredRows = 8;
    const int rows = model_.rowCount();
    const int columns = model_.columnCount();
    if (rows == 0) {
        return;
    }
    const int sidePadding = mediaCellPadding.left() + mediaCellPadding.right();
    const int endPadding = mediaCellPadding.top() + mediaCellPadding.bottom();
    const QString lastStep = model_.headerData(rows - 1, Qt::Vertical, Qt::DisplayRole).toString();
    const int stepPixels = fontMetrics().horizontalAdvance(lastStep) + 2 * sidePadding;
    const int roomPixels = width() - stepPixels - verticalScrollBar()->sizeHint().width();
    const int columnPixels = std::max(minColumnPixels, roomPixels / columns);

    QFont headingFont = font();
    headingFont.setWeight(QFont::DemiBold);
    qsizetype headingLines = 1;
    for (int column = 0; column < columns; ++column) {
        const QString name = model_.headerData(column, Qt::Horizontal, Qt::DisplayRole).toString();
        const QStringList lines = wrappedLines(name, headingFont, columnPixels - sidePadding, maxLinesInMediaHeading);
        headingLines = std::max(headingLines, lines.size());
    }
    int rowPixels = 0;
    const int measuredRows = std::min(rows, maxMeasuredRows);
    for (qint64 index = 0; index < measuredRows; ++index) {
        const auto row = static_cast<int>(index * (rows - 1) / std::max(1, measuredRows - 1));
        rowPixels = std::max(rowPixels, heightOfRow(row, columnPixels));
    }
    verticalHeader()->setFixedWidth(stepPixels);
    verticalHeader()->setDefaultSectionSize(rowPixels + endPadding);
    horizontalHeader()->setFixedHeight(static_cast<int>(headingLines) * QFontMetrics(headingFont).lineSpacing() +
                                       endPadding);
    horizontalHeader()->setDefaultSectionSize(columnPixels);
    updateGeometries();
}

void MediaGrid::resizeEvent(QResizeEvent* event) {
    QTableView::resizeEvent(event);
    fitCells();
}

void MediaGrid::keyPressEvent(QKeyEvent* event) {
    if (event->matches(QKeySequence::Copy)) {
        Q_EMIT copyRequested(); // Qt itself would copy only the preview.
    } else {
        QTableView::keyPressEvent(event);
    }
}

} // namespace paceline
