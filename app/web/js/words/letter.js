// Writing a letter on paper.

export default {
  "compose.title": ["Write a page", "写一页"],
  "compose.lead": [
    "A letter, a note or homework in your hand. No character comes out the same twice.",
    "用你的字写信、便条或作业。同一个字，每次写出来都不一样。",
  ],
  "compose.opening": [
    "",
    "亲爱的朋友：\n见字如面。窗外的桂花开了，香气飘进屋里，忽然很想给你写封信。\n" +
      "好久没有提笔了。最近一切都好，只是常常想起我们一起走过的那条小路。你那边天气怎么样？工作还忙吗？\n" +
      "天凉了，记得添衣。有空的时候，也给我回一封信吧。",
  ],
  "compose.text": ["What to write", "要写的内容"],
  "compose.text.hint": [
    "A line is a paragraph. Up to {n} characters.",
    "一行就是一段，最多 {n} 字。",
  ],
  "compose.document": ["Use a .txt or Word file", "改用 .txt 或 Word 文件"],
  "compose.document.using": ["Writing out {name}", "正在抄写 {name}"],
  "compose.document.drop": ["Type instead", "改为输入文字"],
  "compose.paper": ["Paper", "纸张"],
  "compose.paper.plain": ["Plain", "白纸"],
  "compose.paper.ruled": ["Ruled", "横线"],
  "compose.paper.letter": ["Stationery", "信纸"],
  "compose.paper.squared": ["Squared", "作文纸"],
  "compose.photo": ["Use a photo of your own paper", "改用自己纸张的照片"],
  "compose.photo.using": ["Writing on {name}", "写在 {name} 上"],
  "compose.photo.drop": ["Use our paper", "改用现成的纸"],
  "compose.ink": ["Ink", "墨色"],
  "compose.ink.black": ["Black", "黑"],
  "compose.ink.blue": ["Blue", "蓝"],
  "compose.ink.blue-black": ["Navy", "蓝黑"],
  "compose.ink.red": ["Red", "红"],
  "compose.ink.pencil": ["Pencil", "铅笔"],
  "compose.more": ["Size, neatness and layout", "大小、工整程度和排版"],
  "compose.size": ["Size", "字的大小"],
  "compose.size.mm": ["{n} mm", "{n} 毫米"],
  "compose.size.auto": ["To suit the paper", "随纸张自动调整"],
  "compose.size.back": ["Suit the paper", "恢复自动"],
  "compose.neatness": ["Neatness", "工整程度"],
  "compose.sheet": ["Page size", "纸张大小"],
  "compose.sheet.a4": ["A4", "A4"],
  "compose.sheet.letter": ["US Letter", "美式 Letter"],
  "compose.vertical": ["Write in columns", "竖排"],
  "compose.indent": ["Indent paragraphs", "段首自动空两格"],
  "compose.again": ["Write it again", "重写一遍"],
  "compose.pdf": ["Download PDF", "下载 PDF"],
  "compose.writing": ["Writing…", "正在书写…"],
  "compose.nothing": ["Type something, and it is written here.", "输入文字，就会写在这里。"],
  "compose.page": ["Page {page} of {n}", "第 {page} 页，共 {n} 页"],
  "compose.earlier": ["Previous page", "上一页"],
  "compose.later": ["Next page", "下一页"],
  "compose.missing": [
    "Your font lacks {n} {n|character|characters}, so a gap is left. Press one to write it yourself.",
    "字体里缺 {n} 个字，已留出空位。点一下，可以自己补写。",
  ],
  "compose.noLines": [
    "The photo shows no lines across it, so it is taken for plain paper.",
    "照片里没有找到横线，已按白纸书写。",
  ],
  "compose.noColumns": [
    "The photo shows no upright lines, so it is taken for plain paper.",
    "照片里没有找到竖线，已按白纸书写。",
  ],

  "problem.no_text": ["There is no text to write.", "没有可写的文字。"],
  "problem.not_text": [
    "This file cannot be read as text. Save it as .txt or .docx, with no password.",
    "读不出这个文件里的文字。请另存为 .txt 或 .docx，不要设密码。",
  ],
  "problem.list_not_utf8": [
    "This file is not UTF-8 text. Open it in Notepad, choose File → Save as, and set Encoding to UTF-8. Or copy its text and paste it here.",
    "这个文件不是 UTF-8 编码。请用记事本打开，点“文件 → 另存为”，把“编码”改成 UTF-8；也可以复制里面的文字，直接粘贴到这里。",
  ],
  "problem.text_too_long": [
    "The text is over 100,000 characters or 300 pages. Split it, or write smaller.",
    "文字超过了十万字或 300 页。请分成几份，或把字调小。",
  ],
  "problem.nothing_to_write": ["Your font has none of these characters.", "这些字，字体里一个也没有。"],
  "problem.bad_paper": [
    "This cannot be written on. Use a photo of a whole sheet, or a smaller size.",
    "这张图上写不了字。请换一张整页纸的照片，或把字调小。",
  ],
  "problem.no_such_page": ["The text has no such page.", "没有这一页。"],
  "problem.too_many_to_zip": [
    "Pictures come 40 pages at most. Download the PDF, or split the text.",
    "图片一次最多 40 页。请下载 PDF，或把文字分成几份。",
  ],
};
