-- The IR view: one window beside the source, kept current and linked to it line by line.
local server = require('sfnd.server')

local M = {}

local namespace = vim.api.nvim_create_namespace('sfnd.ir')

---@class sfnd.View
---@field source integer The source buffer.
---@field buffer integer The IR buffer.
---@field format 'llvm'|'native'
---@field position? lsp.Position The cursor's last place, in a function's view.
---@field mappings {line: integer, range: lsp.Range}[]

---@type sfnd.View?
local current

local function highlight(buffer, rows)
  vim.api.nvim_buf_clear_namespace(buffer, namespace, 0, -1)
  for _, row in ipairs(rows) do
    vim.api.nvim_buf_set_extmark(buffer, namespace, row, 0, { line_hl_group = 'SfndLinkedLine', strict = false })
  end
  local window = vim.fn.bufwinid(buffer)
  if rows[1] and window ~= -1 and buffer ~= vim.api.nvim_get_current_buf() then
    vim.api.nvim_win_set_cursor(window, { math.min(rows[1] + 1, vim.api.nvim_buf_line_count(buffer)), 0 })
  end
end

local function source_row_at_cursor(view)
  local buffer, row = vim.api.nvim_get_current_buf(), vim.fn.line('.') - 1
  if buffer == view.source then
    return row
  end
  local mapping = buffer == view.buffer and vim.iter(view.mappings):find(function(m) return m.line == row end)
  return mapping and mapping.range.start.line
end

--- Highlights one source line with all of its IR lines.
local function link(view)
  local source_row, rows = source_row_at_cursor(view), {}
  for _, mapping in ipairs(view.mappings) do
    if mapping.range.start.line == source_row then
      table.insert(rows, mapping.line)
    end
  end
  highlight(view.buffer, rows)
  highlight(view.source, { rows[1] and source_row })
end

local function show(view, ir)
  if view ~= current or not ir then
    return
  end
  local lines = vim.split(ir.text:gsub('\n$', ''), '\n', { plain = true })
  if not vim.deep_equal(lines, vim.api.nvim_buf_get_lines(view.buffer, 0, -1, true)) then
    vim.bo[view.buffer].modifiable = true
    vim.api.nvim_buf_set_lines(view.buffer, 0, -1, true, lines)
    vim.bo[view.buffer].modifiable = false
  end
  -- Stale mappings point into text that has since changed.
  view.mappings = ir.stale and {} or ir.mappings
  local name = vim.fs.basename(vim.api.nvim_buf_get_name(view.source)):gsub('%%', '%%%%')
  local title = view.format:gsub('llvm', 'LLVM') .. ' IR of ' .. name .. (ir.stale and ' %#WarningMsg#stale: the source has errors' or '')
  for _, window in ipairs(vim.fn.win_findbuf(view.buffer)) do
    vim.wo[window][0].winbar = title
  end
  link(view)
end

local function open_window(format)
  local buffer = vim.api.nvim_create_buf(false, true)
  vim.api.nvim_buf_set_name(buffer, 'sfnd://' .. format)
  vim.bo[buffer].bufhidden = 'wipe'
  vim.bo[buffer].undolevels = -1
  vim.bo[buffer].modifiable = false
  vim.bo[buffer].filetype = 'sailfin_ir'
  vim.keymap.set('n', 'q', M.close, { buffer = buffer, desc = 'Close the IR view' })
  local window = vim.api.nvim_open_win(buffer, false, { split = 'right' })
  vim.wo[window][0].wrap = false
  return buffer
end

function M.close()
  if current then
    vim.api.nvim_buf_delete(current.buffer, { force = true })
  end
end

--- Shows the IR of the function at `position`, or with none, of the whole module.
function M.open(source, format, position)
  M.close()
  local view = { source = source, buffer = open_window(format), format = format, position = position, mappings = {} }
  current = view

  local request = server.latest_request(source, 'sfnd/ir', function(ir) show(view, ir) end)
  local function refresh()
    request({ format = format, position = view.position })
  end
  local group = vim.api.nvim_create_augroup('sfnd.ir', {})
  local function on(events, buffer, callback)
    vim.api.nvim_create_autocmd(events, { group = group, buffer = buffer, callback = callback })
  end

  on('DiagnosticChanged', source, refresh)
  on({ 'CursorMoved', 'CursorMovedI' }, source, function()
    if view.position and server.client(source) then
      local last = view.position
      view.position = server.cursor(source)
      if view.position.line ~= last.line then
        refresh()
      end
    end
    link(view)
  end)
  on('CursorMoved', view.buffer, function() link(view) end)
  on({ 'BufDelete', 'BufWipeout' }, source, function() vim.schedule(M.close) end)
  on('BufWipeout', view.buffer, function()
    current = nil
    vim.api.nvim_del_augroup_by_id(group)
    if vim.api.nvim_buf_is_valid(source) then
      highlight(source, {})
    end
  end)
  refresh()
end

return M
