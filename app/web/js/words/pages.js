// Words about pages of ordinary handwriting, and the phrases to copy. Each is [English, Chinese].

export default {
  "any.title": ["No printer needed", "不用打印机"],
  "any.lead": [
    "Photograph what you have already written, or copy a few words onto any paper.",
    "把写过的字拍下来就行；也可以找张纸，抄几个词。",
  ],
  "any.find": ["Find some pages.", "找几页写过的字。"],
  "any.find.text": [
    " Notes, letters or homework, on plain, ruled or squared paper. The more, the better.",
    "笔记、书信、作业都行，白纸、横线、方格不限，越多越好。",
  ],
  "any.light": ["Flat, in even light.", "放平，光线要匀。"],
  "any.light.text": [" One page to a photo, filling the frame.", "一页拍一张，让纸占满画面。"],
  "any.one": ["One person’s writing.", "只要一个人的字。"],
  "any.one.text": [" Printed text is left out by itself.", "印刷的字会自动略过。"],
  "any.upload": ["Upload my pages", "上传写过的字"],

  "phrases.title": ["Words to copy", "抄这些词"],
  "phrases.text": [
    "They hold the most useful characters that are still missing. Copy them in rows, on any paper, a little apart.",
    "里面是还缺的最有用的字。找张纸一行一行抄下来，字与字稍微分开些。",
  ],
  "phrases.send": ["I have copied them: send a photo", "抄好了，拍照上传"],

  "upload.readPage": [
    "{n} {n|character|characters} taken, of {seen} seen.",
    "看到 {seen} 个字，取用了 {n} 个。",
  ],
  "free.haveText": ["I have the text of these pages", "我有这些页的文字"],
  "free.text": ["What the pages say", "这些页上写的内容"],
  "free.text.hint": [
    "Optional. Paste it before you choose the photos, and more characters are recognised. Small differences do no harm.",
    "可以不填。先贴在这里再选照片，能认出更多的字；有些出入也没关系。",
  ],
  "free.title": ["Pages of handwriting", "手写的页"],
  "free.numbered": ["Handwritten page {n}", "手写第 {n} 页"],
  "free.count": ["{n} {n|character|characters}", "{n} 个字"],
  "free.see": ["See what was taken", "看看取了哪些字"],
  "free.taken": ["Taken from this page", "从这一页取的字"],
  "free.photo": ["Your photo of the page", "这一页的照片"],
  "free.how": [
    "Pick a character to correct or drop it. Dashed red ones stay out until you confirm them. The photo is kept only in this browser.",
    "点一个字，可以改正或去掉。红色虚线框里的字要你确认后才会采用。照片只存在这个浏览器里。",
  ],
  "free.noPhoto": [
    "This browser has no photo of the page to show. Pick a character to correct or drop it.",
    "这个浏览器里没有可显示的照片。点一个字，可以改正或去掉。",
  ],
  "free.readAs": ["Read as {char}", "认作“{char}”"],
  "free.doubted": ["{why}, so it stays out until you say.", "{why}，确认后才会采用。"],
  "free.drop": ["Drop it", "去掉"],
  "free.boxMore": ["Pick more by hand", "手动再框几个"],
  "free.stranger": [
    "“{name}” seems to be in someone else’s hand. A font from two hands looks like neither.",
    "“{name}”好像是别人写的。两个人的字混在一起，做出来谁的都不像。",
  ],
  "free.same": ["It is the same hand", "是同一个人写的"],
  "free.leaveOut": ["Leave this page out", "不用这一页"],
  "free.leaveOutTitle": ["Leave this page out?", "不用这一页了？"],
  "free.leaveOutText": [
    "The {n} {n|character|characters} taken from it will be removed.",
    "从这一页取的 {n} 个字都会删除。",
  ],
};
