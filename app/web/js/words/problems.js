// What to do about each of the API's error codes. Each is [English, Chinese].

const TOO_LARGE = [
  "This is too large. Split it into smaller files, or scan at 300 dpi.",
  "文件太大。请拆成几个小文件，或改用 300 dpi 扫描。",
];
const BUSY = ["The server is busy. Try again in a minute.", "服务器正忙，请过一分钟再试。"];
const UNREADABLE = [
  "This file cannot be opened. Choose it again, or save it as a JPEG.",
  "这个文件打不开。请重新选择，或另存为 JPEG。",
];
const LOCKED = ["This file has a password. Save a copy without one.", "文件设了密码，请另存一份不带密码的。"];
const BROKEN = [
  "Something went wrong on the server. Try again; if it repeats, the server’s log has the cause.",
  "服务器出了问题。请重试；如果仍然不行，可在服务器日志里查看原因。",
];

const PROBLEMS = {
  other: ["{message}", "出了点问题：{message}"],
  offline: [
    "The server cannot be reached. Check that it is running, and your Wi-Fi.",
    "连不上服务器。请确认它还在运行，并检查网络。",
  ],
  key_needed: [
    "This server needs its key. Enter it, or open the link that carries it.",
    "这台服务器需要密钥。请输入正确的密钥，或打开带密钥的链接。",
  ],
  not_found: ["That is no longer on the server.", "服务器上已经没有这项内容了。"],
  file_lost: [
    "The server has lost this file. Change an option and build again.",
    "服务器上的这个文件已丢失。请改一项设置后重新生成。",
  ],
  hand_full: [
    "There is no room for more. Remove some samples, or export them and start afresh.",
    "这份字迹的空间已满。请删除一些字样，或导出后新建一份。",
  ],
  disk_full: [
    "The server’s disk is full. Free some space there, and try again.",
    "服务器的磁盘满了，请清理后重试。",
  ],
  server_full: [
    "This server has no room for more. Tell whoever runs it.",
    "这台服务器的空间已满，请联系管理者。",
  ],
  upload_stalled: [
    "The upload stalled. Check your connection, and send it again.",
    "上传中断了，请检查网络后重传。",
  ],
  too_few_samples: ["There are too few characters for a font. Write some more.", "字数还不够，请再写一些。"],
  too_many_jobs: [
    "Other builds of yours are still under way. Wait for them, or cancel one.",
    "你还有没完成的生成任务，请稍候或先取消。",
  ],
  timed_out: [
    "The build ran out of time. Build again, and it goes on from where it stopped.",
    "生成超时了。再次生成会从中断的地方继续。",
  ],
  rate_limited: BUSY,
  queue_full: BUSY,
  busy: BUSY,
  internal: BROKEN,
  crashed: BROKEN,
  worker_lost: BROKEN,
  bad_character: ["Give one visible character, such as 永.", "请输入一个可见的字符，比如“永”。"],
  no_strokes: ["Nothing was written inside the box.", "格子里没有写字。"],

  not_a_character: [
    "This does not look like one character. Box the character alone.",
    "看起来不是单独一个字，请只框出这个字。",
  ],
  partial_sheet: [
    "Only part of the page shows. Take it again, flat and whole, with both black strips uncovered.",
    "只拍到了一部分。请放平重拍整页，别挡住上下两条黑色码。",
  ],
  newer_sheet: [
    "This sheet is from a newer handfont. Upgrade this one to read it.",
    "这张字稿来自更新版本的 handfont，请升级后再传。",
  ],
  blank_sheet: [
    "This sheet is blank. Write in its boxes with a dark pen, and send it again.",
    "这一页是空白的。请用深色笔写好再传。",
  ],
  blank_picture: [
    "No writing shows here. It needs dark ink on plain paper.",
    "没有看到字迹。请用深色笔写在浅色纸上。",
  ],
  too_blurred: [
    "Too blurred to use. Take it again in good light, holding still.",
    "照片太模糊。请在亮处拿稳手机，对好焦再拍。",
  ],
  no_handwriting: [
    "No handwriting shows here. Photograph a whole page of handwritten Chinese, flat and in good light.",
    "没有看到手写的字。请把写了汉字的纸放平，在亮处拍下整页。",
  ],
  only_print: [
    "This has only printed text. Photograph a page that was written by hand.",
    "这上面只有印刷的字，请拍手写的。",
  ],
  streaked: [
    "The black strips at the top and bottom have streaks or smears. Pick its characters by hand, or print it again with a clean printer.",
    "上下两条黑色码有白道或污迹。请手动框字，或清洗打印头后重印。",
  ],
  too_small: [
    "Too small to use. Take it from closer, and send the original at full size.",
    "图片太小。请靠近些拍，并上传原图。",
  ],
  empty_file: ["This file is empty. Copy or send it again.", "文件是空的，请重新复制或发送。"],
  nothing_inside: ["There are no pictures or PDFs in this.", "里面没有图片或 PDF。"],
  unknown_format: [
    "This is not a picture, PDF or ZIP. Save it as JPEG, PNG or PDF.",
    "这不是图片、PDF 或 ZIP。请另存为 JPEG、PNG 或 PDF。",
  ],
  damaged_file: [
    "This file is damaged or incomplete. Send the original again.",
    "文件已损坏或不完整，请重新上传原文件。",
  ],
  zip_method: [
    "This ZIP cannot be read. Unzip it and send the pictures.",
    "无法读取这种 ZIP，请解压后直接上传图片。",
  ],
  zip_too_deep: [
    "This has ZIPs within ZIPs. Unzip it and send the pictures.",
    "压缩包套了太多层，请解压后直接上传图片。",
  ],
  too_many_pixels: [
    "This picture has too many pixels. Use a lower resolution, such as 300 dpi.",
    "图片像素太多，请降低分辨率，比如 300 dpi。",
  ],
  locked_pdf: LOCKED,
  locked_zip: LOCKED,
  unreadable: UNREADABLE,
  unreadable_file: UNREADABLE,
  request_too_large: TOO_LARGE,
  file_too_large: TOO_LARGE,
  too_many_pages: TOO_LARGE,
  too_many_files: TOO_LARGE,
  too_many_pictures: TOO_LARGE,
  zip_too_large: TOO_LARGE,
  too_slow: TOO_LARGE,
};

export default Object.fromEntries(
  Object.entries(PROBLEMS).map(([code, words]) => [`problem.${code}`, words]),
);
