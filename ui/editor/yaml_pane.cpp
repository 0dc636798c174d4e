#include "ui/editor/yaml_pane.h"

#include <QPainter>
#include <QRegularExpression>
#include <QSyntaxHighlighter>

namespace paceline {
namespace {

constexpr int numbersWidth = 36;

class YamlColours : public QSyntaxHighlighter {
public:
    YamlColours(QTextDocument* text, const Theme& theme) : QSyntaxHighlighter(text), theme_(theme) {
        connect(&theme, &Theme::changed, this, &QSyntaxHighlighter::rehighlight);
    }

protected:
    void highlightBlock(const QString& line) override {
        static const QRegularExpression part(R"("(?:[^"\\]|\\.)*+"|'[^']*+'|((?<!\S)#.*)|\b(\w++)(?=:(?:\s|$)))");
        for (const QRegularExpressionMatch& match : part.globalMatch(line)) {
            if (match.lastCapturedIndex() > 0) {
                setFormat(static_cast<int>(match.capturedStart()), static_cast<int>(match.capturedLength()),
                          theme_.colour(match.lastCapturedIndex() == 1 ? "muted" : "accent"));
            }
        }
    }

private:
    const Theme& theme_;
};

} // namespace

YamlPane::YamlPane(RunDocument& document, const Theme& theme)
    : document_(document), theme_(theme), numbers_(new QWidget(this)) {
    setObjectName("yaml");
    setAccessibleName(tr("The run file's text"));
    setDocument(&document.text());
    setFont(fixedFont());
    document.text().setDefaultFont(fixedFont());
    setLineWrapMode(NoWrap);
    setTabChangesFocus(true);
    setViewportMargins(numbersWidth, 0, 0, 0);
    numbers_->installEventFilter(this);
    (new YamlColours(&document.text(), theme))->setParent(this);
    connect(this, &QPlainTextEdit::updateRequest, numbers_, qOverload<>(&QWidget::update));
    connect(&document, &RunDocument::checked, this, &YamlPane::markProblems);
    connect(&theme, &Theme::changed, this, &YamlPane::markProblems);
    // What a form has changed comes into view.
    connect(&document, &RunDocument::editedAt, this, [this](int position) {
        if (!hasFocus()) {
            setTextCursor(QTextCursor(document_.text().findBlock(position)));
        }
    });
}

void YamlPane::goToLine(int line) {
    if (const QTextBlock block = document()->findBlockByNumber(line - 1); block.isValid()) {
        setTextCursor(QTextCursor(block));
        centerCursor();
    }
}

void YamlPane::markProblems() {
    QList<QTextEdit::ExtraSelection> marks;
    for (const Problem& problem : document_.config().problems) {
        if (const QTextBlock block = document()->findBlockByNumber(problem.line - 1); block.isValid()) {
            QTextEdit::ExtraSelection& mark = marks.emplace_back();
            mark.cursor = QTextCursor(block);
            mark.format.setBackground(theme_.colour(problem.warning ? "warningSoft" : "dangerSoft"));
            mark.format.setProperty(QTextFormat::FullWidthSelection, true);
        }
    }
    setExtraSelections(marks);
}

void YamlPane::resizeEvent(QResizeEvent* event) {
    QPlainTextEdit::resizeEvent(event);
    numbers_->setGeometry(0, viewport()->y(), numbersWidth, viewport()->height());
}

bool YamlPane::eventFilter(QObject* watched, QEvent* event) {
    if (watched == numbers_ && event->type() == QEvent::Paint) {
        paintNumbers();
        return true;
    }
    return QPlainTextEdit::eventFilter(watched, event);
}

void YamlPane::paintNumbers() {
    QPainter painter(numbers_);
    painter.setFont(fixedFont());
    painter.setPen(theme_.colour("muted"));
    for (QTextBlock block = firstVisibleBlock(); block.isValid(); block = block.next()) {
        const double top = blockBoundingGeometry(block).translated(contentOffset()).top();
        if (top > numbers_->height()) {
            break;
        }
        painter.drawText(QRectF(0, top, numbersWidth - 8, fontMetrics().height()), Qt::AlignRight,
                         QString::number(block.blockNumber() + 1));
    }
}

} // namespace paceline
