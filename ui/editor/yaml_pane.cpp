#include "ui/editor/yaml_pane.h"

#include <QPainter>
#include <QRegularExpression>
#include <QSyntaxHighlighter>

namespace paceline {
namespace {

constexpr int yamlGutterWidth = 36;

/// Colours the keys and the comments of a YAML text.
class YamlHighlighter : public QSyntaxHighlighter {
public:
    YamlHighlighter(QTextDocument* text, const Theme& theme) : QSyntaxHighlighter(text), theme_(theme) {
        connect(&theme, &Theme::changed, this, &QSyntaxHighlighter::rehighlight);
    }

protected:
    void highlightBlock(const QString& line) override {
        // Quoted texts are matched only so that a # or a colon within them is skipped.
        static const QRegularExpression token(R"("(?:[^"\\]|\\.)*+")"     // A text in double quotes.
                                              R"(|'[^']*+')"              // A text in single quotes.
                                              R"(|((?<!\S)#.*))"          // Group 1: a comment.
                                              R"(|\b(\w++)(?=:(?:\s|$)))" // Group 2: a key.
        );
        constexpr int commentGroup = 1;
        for (const QRegularExpressionMatch& match : token.globalMatch(line)) {
            const int group = match.lastCapturedIndex();
            if (group > 0) {
                setFormat(static_cast<int>(match.capturedStart()), static_cast<int>(match.capturedLength()),
                          theme_.colour(group == commentGroup ? "muted" : "accent"));
            }
        }
    }

private:
    const Theme& theme_;
};

} // namespace

YamlPane::YamlPane(RunDocument& document, const Theme& theme)
    : document_(document), theme_(theme), gutter_(new QWidget(this)) {
    setObjectName("yaml");
    setAccessibleName(tr("The run file's text"));
    setDocument(&document.text());
    setFont(fixedFont());
    document.text().setDefaultFont(fixedFont());
    setLineWrapMode(NoWrap);
    setTabChangesFocus(true);
    setViewportMargins(yamlGutterWidth, 0, 0, 0);
    gutter_->installEventFilter(this);
    auto* highlighter = new YamlHighlighter(&document.text(), theme);
    highlighter->setParent(this); // Otherwise it would belong to the text, which outlives the pane.

    connect(this, &QPlainTextEdit::updateRequest, gutter_, qOverload<>(&QWidget::update));
    connect(&document, &RunDocument::checked, this, &YamlPane::highlightProblems);
    connect(&theme, &Theme::changed, this, &YamlPane::highlightProblems);
    // The pane scrolls to the line that a form has changed.
    connect(&document, &RunDocument::editedAt, this, [this](int position) {
        if (!hasFocus()) {
            setTextCursor(QTextCursor(document_.text().findBlock(position)));
        }
    });
}

void YamlPane::goToLine(int line) {
    const QTextBlock block = document()->findBlockByNumber(line - 1);
    if (block.isValid()) {
        setTextCursor(QTextCursor(block));
        centerCursor();
    }
}

void YamlPane::highlightProblems() {
    QList<QTextEdit::ExtraSelection> highlights;
    for (const Problem& problem : document_.config().problems) {
        const QTextBlock block = document()->findBlockByNumber(problem.line - 1);
        if (block.isValid()) {
            QTextEdit::ExtraSelection highlight;
            highlight.cursor = QTextCursor(block);
            highlight.format.setBackground(theme_.colour(problem.warning ? "warningSoft" : "dangerSoft"));
            highlight.format.setProperty(QTextFormat::FullWidthSelection, true);
            highlights << highlight;
        }
    }
    setExtraSelections(highlights);
}

void YamlPane::resizeEvent(QResizeEvent* event) {
    QPlainTextEdit::resizeEvent(event);
    gutter_->setGeometry(0, viewport()->y(), yamlGutterWidth, viewport()->height());
}

bool YamlPane::eventFilter(QObject* watched, QEvent* event) {
    if (watched == gutter_ && event->type() == QEvent::Paint) {
        paintLineNumbers();
        return true;
    }
    return QPlainTextEdit::eventFilter(watched, event);
}

void YamlPane::paintLineNumbers() {
    QPainter painter(gutter_);
    painter.setFont(fixedFont());
    painter.setPen(theme_.colour("muted"));
    for (QTextBlock block = firstVisibleBlock(); block.isValid(); block = block.next()) {
        const double top = blockBoundingGeometry(block).translated(contentOffset()).top();
        if (top > gutter_->height()) {
            break;
        }
        painter.drawText(QRectF(0, top, yamlGutterWidth - 8, fontMetrics().height()), Qt::AlignRight,
                         QString::number(block.blockNumber() + 1));
    }
}

} // namespace paceline
