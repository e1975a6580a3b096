-- Drives the plug-in in headless Neovim, on the demo capsule. A failed assertion exits with 1.
vim.cmd('runtime plugin/sfnd.lua | filetype plugin on | syntax on')

local function await(what, condition)
  assert(vim.wait(60000, condition, 10), 'never saw ' .. what)
end

local function text(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, true), '\n')
end

local function contains(haystack, needle)
  return haystack:find(needle, 1, true) ~= nil
end

--- A script's moves raise no CursorMoved by themselves.
local function move_to(pattern)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search(pattern, 'c') > 0, 'no match for ' .. pattern)
  vim.api.nvim_exec_autocmds('CursorMoved', { buffer = 0 })
end

local function marks(buffer, namespace)
  return vim.api.nvim_buf_get_extmarks(buffer, vim.api.nvim_create_namespace(namespace), 0, -1, { details = true })
end

local function linked_text(buffer)
  local lines = vim.api.nvim_buf_get_lines(buffer, 0, -1, true)
  return vim.iter(marks(buffer, 'sfnd.ir')):map(function(mark) return lines[mark[2] + 1] end):join('\n')
end

vim.cmd.edit('main.sfn')
local source, source_window = vim.api.nvim_get_current_buf(), vim.api.nvim_get_current_win()

local function errors()
  local found = vim.diagnostic.get(source, { severity = vim.diagnostic.severity.ERROR })
  local codes = vim.tbl_map(function(diagnostic) return diagnostic.code end, found)
  table.sort(codes)
  return table.concat(codes, ' ')
end

local function at_cursor(method)
  local client = vim.lsp.get_clients({ bufnr = source })[1]
  local params = vim.lsp.util.make_position_params(0, client.offset_encoding)
  return assert(client:request_sync(method, params, 60000, source)).result
end

-- Errors appear, and clear as the unsaved text is fixed: one by hand, one by its code action.
await('E0400 and E0801', function() return errors() == 'E0400 E0801' end)
vim.cmd([[1s/string/*u8/]])
await('E0801 clear', function() return errors() == 'E0400' end)
move_to('print')
vim.lsp.buf.code_action({ context = { only = { 'quickfix' } }, apply = true })
await('E0400 clear', function() return errors() == '' end)
assert(contains(text(source), 'fn main() ![io.console] {'), text(source))

-- Hover and the lens agree on ownership.
move_to([[let \zsline\>]])
local hover = at_cursor('textDocument/hover').contents.value
for _, part in ipairs({ 'let line: string', 'rc, owned', 'dropped', 'break' }) do
  assert(contains(hover, part), hover)
end
await('a drop at the break', function()
  return vim.iter(marks(source, 'sfnd.lens')):any(function(mark)
    return mark[2] == 6 and mark[4].hl_group == 'SfndDropped'
  end)
end)
vim.cmd.SfndLens()
assert(#marks(source, 'sfnd.lens') == 0, 'the lens stayed on')

-- The IR view shows the function, and each cursor highlights the other pane.
vim.cmd.SfndIR()
local ir = vim.fn.bufnr('sfnd://llvm')
local ir_window = vim.fn.bufwinid(ir)
await('the IR', function() return text(ir):find('define [^\n]*greetings') ~= nil end)
move_to('> 40')
await('the comparison linked', function() return linked_text(ir):find('icmp [^\n]*, 40') ~= nil end)
move_to('return lines')
vim.api.nvim_set_current_win(ir_window)
move_to('icmp .*, 40')
assert(contains(linked_text(source), 'line.length > 40'), linked_text(source))
vim.api.nvim_set_current_win(source_window)

-- It follows edits, and keeps the last good IR while there are errors.
vim.cmd([[%s/> 40/> 77/]])
await('the edit in the IR', function() return contains(text(ir), ', 77') end)
vim.cmd([[%s/> 77/> /]])
await('the stale mark', function() return contains(vim.wo[ir_window].winbar, 'stale') end)
assert(contains(text(ir), ', 77'), text(ir))
vim.cmd([[%s/length > /length > 5/]])
await('fresh IR', function() return not contains(vim.wo[ir_window].winbar, 'stale') end)

-- The cost lens opens the view of its own function.
vim.api.nvim_win_close(ir_window, true)
local client = vim.lsp.get_clients({ bufnr = source })[1]
local lenses = at_cursor('textDocument/codeLens')
assert(#lenses == 2 and contains(lenses[2].command.title, 'allocation'), vim.inspect(lenses))
client:exec_cmd(lenses[2].command)
await('the IR of main', function() return text(vim.fn.bufnr('sfnd://llvm')):find('define [^\n]*"main') ~= nil end)

-- The server's command opens the same view, and closing it leaves no highlight.
client:exec_cmd({
  command = 'sfnd.showIR',
  arguments = { { textDocument = { uri = vim.uri_from_bufnr(source) }, format = 'native' } },
})
local native = vim.fn.bufnr('sfnd://native')
await('native IR', function() return contains(text(native), 'greetings') and contains(text(native), 'main') end)
vim.api.nvim_win_close(vim.fn.bufwinid(native), true)
assert(#marks(source, 'sfnd.ir') == 0 and #vim.api.nvim_list_wins() == 1, 'the view left something behind')

-- Formatting restores the layout.
local tidy = text(source)
vim.cmd([[%s/^\s*//]])
vim.lsp.buf.format({ timeout_ms = 60000 })
assert(text(source) == tidy, text(source))
