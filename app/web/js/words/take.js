// Words of the Take step. Each is [English, Chinese]; install steps are one to a line.

export default {
  "take.title": ["Take it with you", "把字体带走"],
  "take.lead": [
    "Install it once, and it is in the font menu of your programs.",
    "安装一次，就能在各个软件的字体菜单里找到它。",
  ],
  "take.size": [
    "{n} Chinese characters, with letters, digits and punctuation · {megabytes}\u00a0MB",
    "{n} 个汉字，另有字母、数字和标点 · {megabytes} MB",
  ],
  "take.ttf": ["Download the font (TTF)", "下载字体（TTF）"],
  "take.woff2": ["WOFF2", "WOFF2"],
  "take.web": ["For a website", "用在网页上"],
  "take.web.text": [
    "The ZIP has the font in slices, and the CSS for them: a page then loads only the slices that it uses. WOFF2 is the whole font in one file.",
    "ZIP 里是切成小份的字体和配套的 CSS，网页只会加载用到的那几份。WOFF2 是整套字体，只有一个文件。",
  ],
  "take.slices": ["Sliced, with CSS (ZIP)", "分片字体和 CSS（ZIP）"],
  "take.motto": ["", "见字如面，纸短情长。"],
  "take.weChat": [
    "WeChat cannot save files from this page. Copy your private link and open it in your browser.",
    "微信里无法保存文件。请复制私人链接，到浏览器里打开。",
  ],

  "install.title": ["Install it on", "安装到"],
  "install.windows": [
    "Right-click the downloaded file and choose “Install for all users” (on Windows 11, under “Show more options”).\nClose Word or WPS, and open it again.\nSelect your text and choose the font.",
    "右键点击下载的文件，选择“为所有用户安装”（Windows 11 先点“显示更多选项”）。\n关闭 Word 或 WPS，再重新打开。\n选中文字，在字体菜单里选它。",
  ],
  "install.mac": [
    "Double-click the downloaded file, and click “Install” in Font Book.\nQuit Word or Pages, and open it again.\nSelect your text and choose the font.",
    "双击下载的文件，在“字体册”里点“安装”。\n退出 Word 或 Pages，再重新打开。\n选中文字，在字体菜单里选它。",
  ],
  "install.ios": [
    "Download the font; it goes to the Files app.\nOpen it with a font installer from the App Store, and allow the profile that it offers in Settings.\nChoose the font in Pages, Word or Keynote. The system’s own font cannot be changed.",
    "下载字体，它会存到“文件”App。\n用 App Store 里的字体安装工具打开它，再到“设置”里安装描述文件。\n在 Pages、Word 或 Keynote 里选用。系统字体无法更换。",
  ],
  "install.android": [
    "Download the font; it goes to your Downloads folder.\nIn an app that takes fonts, such as a reader or a video editor, choose “Import font” and pick the file.\nWhether it can be the system’s font depends on the phone: look in its Themes app.",
    "下载字体，它会存到“下载”文件夹。\n在支持自定义字体的应用（如阅读、剪辑软件）里选“导入字体”，找到这个文件。\n能否设为系统字体因手机而异，可到“主题”应用里查看。",
  ],
  "install.linux": [
    "Open the downloaded file and click “Install”, or copy it to ~/.local/share/fonts.\nClose LibreOffice or WPS, and open it again.\nSelect your text and choose the font.",
    "打开下载的文件，点“安装”；或把它复制到 ~/.local/share/fonts。\n关闭 LibreOffice 或 WPS，再重新打开。\n选中文字，在字体菜单里选它。",
  ],
  "install.listed": ["In Word’s font menu it is ", "它在 Word 的字体菜单里叫 "],
  "install.word": [
    "In Word, tick “Use Contextual Alternates” and “Kerning for fonts” under Font → Advanced, so that repeated characters vary and stand closer. Send a PDF to anyone who lacks the font.",
    "在 Word 的“字体 → 高级”里勾选“使用上下文替换”和“为字体调整字间距”，重复的字就会换写法，字距也更自然。发给没装这套字体的人时，请导出为 PDF。",
  ],

  "data.return": ["Come back to it", "以后再来"],
  "data.return.text": [
    "Your private link opens this handwriting anywhere. Keep it: a browser may forget, and Safari does after a week.",
    "私人链接在哪里都能打开这份字迹，请收好：浏览器的记录可能被清掉，Safari 一周不用就会清。",
  ],
  "data.copy": ["Keep a copy", "留一份备份"],
  "data.copy.text": [
    "Every character that you wrote, in one ZIP. Upload it to any handfont to carry on.",
    "把你写的所有字打包成 ZIP，上传到任何一个 handfont 都能接着用。",
  ],
  "data.export": ["Export my handwriting", "导出我的字迹"],
  "data.leave": ["Leave nothing behind", "不留痕迹"],
  "data.leave.text": [
    "Erase this handwriting and its fonts from the server. What you downloaded stays yours.",
    "从服务器上删除这份字迹和它的字体。已下载的文件不受影响。",
  ],
  "data.erase": ["Delete all my data", "删除我的全部数据"],
  "data.eraseSure": [
    "Every character and font of “{name}” will be erased for good, and its private link will stop working.",
    "“{name}”的所有字迹和字体都将永久删除，私人链接也会失效。",
  ],
  "data.eraseNow": ["Delete for good", "永久删除"],
  "data.erased": ["Everything has been deleted.", "已全部删除。"],
  "data.eraseThis": ["Delete this handwriting", "删除这份字迹"],
  "data.erasedOne": [
    "“{name}” has been deleted. {n} other {n|hand|hands} in this browser {n|is|are} still there.",
    "“{name}”已删除。这个浏览器里还有另外 {n} 份字迹。",
  ],
};
