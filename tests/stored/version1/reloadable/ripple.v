// Module ripple, written by f3hw: "2-2-1 jk-trigonometric, 6 bits"
//
// AXI4-Stream, one sample a beat. tlast travels with its sample. rst is synchronous and active high.
// Fields are padded to bytes: input padding is ignored, and outputs are sign-extended.
// s_axil is AXI4-Lite. Replay the writes from f3hw reload on it: the last switches weights between samples.
// Latency: 24 clocks. Interval between samples: 25.
//
// Inputs
//   s_axis_tdata[5:0]  "a": unsigned, -1.97 + 0.06285714285714286 * code, -1.97 to 1.99
//   s_axis_tdata[13:8]  "b": unsigned, 10.01 + 0.3157142857142857 * code, 10.01 to 29.9
//
// Outputs
//   m_axis_tdata[5:0]  "y": unsigned, 0.0 + 0.125 * code, 0 to 7.875

/* verilator lint_save */
/* verilator lint_off WIDTHEXPAND */
/* verilator lint_off WIDTHTRUNC */
/* verilator lint_off UNUSEDSIGNAL */
/* verilator lint_off PROCASSINIT */
module ripple(rst, m_axis_tready, s_axil_araddr, s_axil_arvalid, s_axil_awaddr, s_axil_awvalid, s_axil_bready, s_axil_rready, s_axil_wdata, s_axil_wstrb, s_axil_wvalid, s_axis_tdata, s_axis_tlast, s_axis_tvalid, m_axis_tdata, m_axis_tlast, m_axis_tvalid, s_axil_arready, s_axil_awready, s_axil_bresp, s_axil_bvalid
, s_axil_rdata, s_axil_rresp, s_axil_rvalid, s_axil_wready, s_axis_tready, clk);
  input rst;
  wire rst;
  input m_axis_tready;
  wire m_axis_tready;
  input [6:0] s_axil_araddr;
  wire [6:0] s_axil_araddr;
  input s_axil_arvalid;
  wire s_axil_arvalid;
  input [6:0] s_axil_awaddr;
  wire [6:0] s_axil_awaddr;
  input s_axil_awvalid;
  wire s_axil_awvalid;
  input s_axil_bready;
  wire s_axil_bready;
  input s_axil_rready;
  wire s_axil_rready;
  input [31:0] s_axil_wdata;
  wire [31:0] s_axil_wdata;
  input [3:0] s_axil_wstrb;
  wire [3:0] s_axil_wstrb;
  input s_axil_wvalid;
  wire s_axil_wvalid;
  input [15:0] s_axis_tdata;
  wire [15:0] s_axis_tdata;
  input s_axis_tlast;
  wire s_axis_tlast;
  input s_axis_tvalid;
  wire s_axis_tvalid;
  output [7:0] m_axis_tdata;
  wire [7:0] m_axis_tdata;
  output m_axis_tlast;
  reg m_axis_tlast = 1'h0;
  output m_axis_tvalid;
  wire m_axis_tvalid;
  output s_axil_arready;
  wire s_axil_arready;
  output s_axil_awready;
  reg s_axil_awready = 1'h0;
  output [1:0] s_axil_bresp;
  reg [1:0] s_axil_bresp = 2'h0;
  output s_axil_bvalid;
  wire s_axil_bvalid;
  output [31:0] s_axil_rdata;
  wire [31:0] s_axil_rdata;
  output [1:0] s_axil_rresp;
  reg [1:0] s_axil_rresp = 2'h0;
  output s_axil_rvalid;
  wire s_axil_rvalid;
  output s_axil_wready;
  wire s_axil_wready;
  output s_axis_tready;
  wire s_axis_tready;
  input clk;
  wire clk;
  wire _000_;
  wire _001_;
  wire _002_;
  wire _003_;
  wire _004_;
  wire _005_;
  wire _006_;
  wire _007_;
  wire _008_;
  wire _009_;
  wire _010_;
  wire [2:0] _011_;
  wire _012_;
  wire _013_;
  wire _014_;
  wire _015_;
  wire _016_;
  wire _017_;
  wire _018_;
  wire _019_;
  wire _020_;
  wire _021_;
  wire _022_;
  wire _023_;
  wire _024_;
  wire _025_;
  wire _026_;
  wire _027_;
  wire [1:0] _028_;
  wire _029_;
  wire _030_;
  wire [1:0] _031_;
  wire _032_;
  wire _033_;
  wire [1:0] _034_;
  wire [25:0] _035_;
  wire _036_;
  wire [24:0] _037_;
  wire [1:0] _038_;
  wire _039_;
  wire _040_;
  wire _041_;
  wire _042_;
  wire _043_;
  wire _044_;
  wire [1:0] _045_;
  wire _046_;
  wire _047_;
  wire _048_;
  wire _049_;
  wire [1:0] _050_;
  wire [2:0] _051_;
  wire _052_;
  wire _053_;
  wire _054_;
  wire _055_;
  wire _056_;
  wire _057_;
  wire [5:0] _058_;
  wire [5:0] _059_;
  wire [11:0] _060_;
  wire [11:0] _061_;
  wire _062_;
  wire [1:0] _063_;
  wire [13:0] _064_;
  wire [13:0] _065_;
  wire _066_;
  wire [12:0] _067_;
  wire [13:0] _068_;
  wire [13:0] _069_;
  wire _070_;
  wire _071_;
  wire _072_;
  wire [1:0] _073_;
  wire _074_;
  wire [2:0] _075_;
  wire [5:0] _076_;
  wire [2:0] _077_;
  wire [2:0] _078_;
  wire [2:0] _079_;
  wire _080_;
  wire _081_;
  wire _082_;
  wire _083_;
  wire _084_;
  wire _085_;
  wire _086_;
  wire [2:0] _087_;
  wire _088_;
  wire _089_;
  wire _090_;
  wire _091_;
  wire _092_;
  wire _093_;
  wire _094_;
  wire _095_;
  wire _096_;
  wire _097_;
  wire _098_;
  wire _099_;
  wire _100_;
  wire _101_;
  wire [4:0] _102_;
  wire [4:0] _103_;
  wire _104_;
  wire signed [21:0] _add4;
  reg [1:0] _address = 2'h0;
  reg _answering = 1'h0;
  reg _bank = 1'h0;
  reg _complete0 = 1'h0;
  reg _complete1 = 1'h0;
  reg _complete2 = 1'h0;
  reg _complete3 = 1'h0;
  reg [2:0] _fetched0 = 3'h0;
  reg [1:0] _finished = 2'h0;
  reg _first0 = 1'h0;
  reg _first1 = 1'h0;
  reg _first2 = 1'h0;
  reg _group = 1'h0;
  reg [5:0] _input0 = 6'h00;
  reg [1:0] \_._input0$82  = 2'h0;
  reg signed [5:0] _input1 = 6'h00;
  reg signed [12:0] \_._input1$83  = 13'h0000;
  reg signed [5:0] _input2 = 6'h00;
  reg signed [20:0] \_._input2$84  = 21'h000000;
  reg [4:0] _input3 = 5'h00;
  reg _issuing = 1'h0;
  reg [1:0] _layer = 2'h0;
  reg _leaving0 = 1'h0;
  reg _leaving1 = 1'h0;
  reg _leaving2 = 1'h0;
  reg _leaving3 = 1'h0;
  wire [5:0] _lookup28;
  wire _lookup29;
  reg _lookup29_1 = 1'h0;
  wire [24:0] _max25;
  wire [5:0] _min27;
  reg signed [11:0] _multiply3 = 12'h000;
  reg signed [11:0] _multiply4 = 12'h000;
  reg [1:0] _number0 = 2'h0;
  reg [5:0] _output0 = 6'h00;
  reg signed [12:0] _queue0 = 13'h0000;
  reg signed [12:0] _queue1 = 13'h0000;
  reg [1:0] _queued = 2'h0;
  reg _reading = 1'h0;
  reg [4:0] _remaining = 5'h00;
  reg [15:0] _sample = 16'h0000;
  wire signed [25:0] _select12;
  wire signed [25:0] _select16;
  wire signed [25:0] _select20;
  wire signed [25:0] _select23;
  reg signed [25:0] _select23_1 = 26'h0000000;
  wire [5:0] _select30;
  reg [5:0] _select30_2 = 6'h00;
  wire signed [25:0] _select8;
  wire [2:0] _source;
  reg [1:0] _step = 2'h0;
  reg signed [12:0] _sum0 = 13'h0000;
  reg signed [12:0] _sum1 = 13'h0000;
  reg _swaps = 1'h0;
  reg signed [12:0] _total0 = 13'h0000;
  reg [1:0] _unit = 2'h0;
  wire [5:0] \_.port__data ;
  wire [5:0] \_.port__data$21 ;
  wire [5:0] \_.port__data$23 ;
  wire [4:0] \_.port__data$43 ;
  wire [20:0] \_.port__data$45 ;
  wire [2:0] \_.store__addr ;
  wire [2:0] \_.write__addr ;
  wire \_.write__en ;
  wire \_.write__en$116 ;
  wire \_.write__en$119 ;
  wire \_.write__en$122 ;
  reg [5:0] _memory0 [7:0];
  initial begin
    _memory0[0] = 6'h16;
    _memory0[1] = 6'h16;
    _memory0[2] = 6'h00;
    _memory0[3] = 6'h00;
    _memory0[4] = 6'h13;
    _memory0[5] = 6'h13;
    _memory0[6] = 6'h1a;
    _memory0[7] = 6'h1a;
  end
  always @(posedge clk) begin
    if (\_.write__en )
      _memory0[{ s_axil_awaddr[3:2], \_.write__addr [0] }] <= s_axil_wdata[5:0];
  end
  reg [5:0] _286_;
  always @(posedge clk) begin
    _286_ <= _memory0[{ _address, _bank }];
  end
  assign \_.port__data$21  = _286_;
  reg [5:0] _memory1 [7:0];
  initial begin
    _memory1[0] = 6'h00;
    _memory1[1] = 6'h00;
    _memory1[2] = 6'h11;
    _memory1[3] = 6'h11;
    _memory1[4] = 6'h00;
    _memory1[5] = 6'h00;
    _memory1[6] = 6'h00;
    _memory1[7] = 6'h00;
  end
  always @(posedge clk) begin
    if (\_.write__en$116 )
      _memory1[{ s_axil_awaddr[3:2], \_.write__addr [0] }] <= s_axil_wdata[5:0];
  end
  reg [5:0] _287_;
  always @(posedge clk) begin
    _287_ <= _memory1[{ _address, _bank }];
  end
  assign \_.port__data$23  = _287_;
  reg [4:0] _memory2 [5:0];
  initial begin
    _memory2[0] = 5'h08;
    _memory2[1] = 5'h08;
    _memory2[2] = 5'h09;
    _memory2[3] = 5'h09;
    _memory2[4] = 5'h0a;
    _memory2[5] = 5'h0a;
  end
  always @(posedge clk) begin
    if (\_.write__en$119 )
      _memory2[{ s_axil_awaddr[3:2], \_.write__addr [0] }] <= s_axil_wdata[4:0];
  end
  reg [4:0] _288_;
  always @(posedge clk) begin
    _288_ <= _memory2[{ _unit, _bank }];
  end
  assign \_.port__data$43  = _288_;
  reg [20:0] _memory3 [5:0];
  initial begin
    _memory3[0] = 21'h1fffa5;
    _memory3[1] = 21'h1fffa5;
    _memory3[2] = 21'h000325;
    _memory3[3] = 21'h000325;
    _memory3[4] = 21'h1ffea6;
    _memory3[5] = 21'h1ffea6;
  end
  always @(posedge clk) begin
    if (\_.write__en$122 )
      _memory3[{ s_axil_awaddr[3:2], \_.write__addr [0] }] <= s_axil_wdata[20:0];
  end
  reg [20:0] _289_;
  always @(posedge clk) begin
    _289_ <= _memory3[{ _unit, _bank }];
  end
  assign \_.port__data$45  = _289_;
  reg [5:0] _memory4 [4:0];
  initial begin
    _memory4[0] = 6'h00;
    _memory4[1] = 6'h00;
    _memory4[2] = 6'h00;
    _memory4[3] = 6'h00;
    _memory4[4] = 6'h00;
  end
  always @(posedge clk) begin
    if (_leaving3)
      _memory4[\_.store__addr ] <= _select30_2;
  end
  reg [5:0] _290_;
  always @(posedge clk) begin
    _290_ <= _memory4[_source];
  end
  assign \_.port__data  = _290_;
  always @(posedge clk)
    if (_033_) _output0 <= _select30_2;
  always @(posedge clk)
    if (rst) s_axil_rresp <= 2'h0;
    else if (!_reading) s_axil_rresp <= _031_;
  always @(posedge clk)
    if (rst) _reading <= 1'h0;
    else _reading <= _104_;
  always @(posedge clk)
    if (_006_) _bank <= \_.write__addr [0];
  always @(posedge clk)
    if (rst) s_axil_bresp <= 2'h0;
    else if (s_axil_awready) s_axil_bresp <= _028_;
  always @(posedge clk)
    if (rst) _answering <= 1'h0;
    else if (_002_) _answering <= _096_;
  always @(posedge clk)
    if (rst) _swaps <= 1'h0;
    else if (_003_) _swaps <= _098_;
  always @(posedge clk)
    if (rst) s_axil_awready <= 1'h0;
    else s_axil_awready <= _085_;
  always @(posedge clk)
    if (_007_) _layer <= 2'h0;
    else _layer <= _078_[1:0];
  always @(posedge clk)
    if (_007_) _finished <= 2'h0;
    else _finished <= _077_[1:0];
  always @(posedge clk)
    if (rst) _leaving3 <= 1'h0;
    else _leaving3 <= _leaving2;
  always @(posedge clk)
    if (rst) _leaving2 <= 1'h0;
    else _leaving2 <= _leaving1;
  always @(posedge clk)
    if (rst) _leaving1 <= 1'h0;
    else _leaving1 <= _leaving0;
  always @(posedge clk)
    if (rst) _leaving0 <= 1'h0;
    else _leaving0 <= _071_;
  always @(posedge clk)
    if (_007_) _unit <= 2'h0;
    else _unit <= _075_[1:0];
  always @(posedge clk)
    if (rst) _queued <= 2'h0;
    else _queued <= _073_;
  always @(posedge clk)
    if (rst) _complete3 <= 1'h0;
    else _complete3 <= _complete2;
  always @(posedge clk)
    if (rst) _complete2 <= 1'h0;
    else _complete2 <= _complete1;
  always @(posedge clk)
    if (rst) _complete1 <= 1'h0;
    else _complete1 <= _complete0;
  always @(posedge clk)
    if (rst) _complete0 <= 1'h0;
    else _complete0 <= _029_;
  always @(posedge clk)
    if (rst) _issuing <= 1'h0;
    else if (_004_) _issuing <= _100_;
  always @(posedge clk)
    if (_008_) _group <= 1'h0;
    else if (_029_) _group <= _038_[0];
  always @(posedge clk)
    if (_007_) _address <= 2'h0;
    else if (_issuing) _address <= _087_[1:0];
  always @(posedge clk)
    if (_009_) _step <= 2'h0;
    else if (_issuing) _step <= _079_[1:0];
  always @(posedge clk)
    if (_049_) m_axis_tlast <= s_axis_tlast;
  always @(posedge clk)
    if (_049_) _sample <= s_axis_tdata;
  always @(posedge clk)
    if (_007_) _remaining[2:0] <= 3'h0;
    else if (_074_) _remaining[2:0] <= _076_[2:0];
  always @(posedge clk)
    if (rst) _remaining[4:3] <= 2'h0;
    else if (_005_) _remaining[4:3] <= _103_[4:3];
  assign _000_ = | { _090_, _091_ };
  assign _002_ = | { _088_, s_axil_awready, s_axil_bready };
  assign _003_ = | { _088_, s_axil_awready };
  assign _004_ = | { _056_, _029_ };
  assign _005_ = | { _074_, _049_ };
  assign _006_ = & { _088_, _001_ };
  assign _007_ = | { _049_, rst };
  assign _008_ = | { _056_, rst };
  assign _009_ = | { _029_, rst };
  assign _032_ = | _remaining[4:1];
  assign _066_ = _remaining[0] & m_axis_tready;
  assign _074_ = _032_ | _066_;
  assign _076_ = _remaining - 1'h1;
  assign _079_ = _step + 1'h1;
  assign _087_ = _address + 1'h1;
  assign _038_ = _group + 1'h1;
  assign _045_ = _041_ - 1'h1;
  assign _047_ = _group != _045_;
  assign _010_ = ! _remaining;
  assign _049_ = s_axis_tvalid & _010_;
  assign _052_ = _finished == _051_;
  assign _053_ = _leaving3 & _052_;
  assign _054_ = _layer != 1'h1;
  assign _055_ = _053_ & _054_;
  assign _056_ = _049_ | _055_;
  assign _057_ = _fetched0 < 2'h2;
  assign _059_ = _057_ ? _058_ : \_.port__data ;
  assign _060_ = $signed({ 1'h0, _input0 }) * $signed(_input1);
  assign _061_ = $signed({ 1'h0, _input0 }) * $signed(_input2);
  assign _062_ = ! _step;
  assign _011_ = _063_ - 1'h1;
  assign _021_ = _step == _011_;
  assign _029_ = _issuing & _021_;
  assign _064_ = $signed(_sum0) + $signed(_multiply3);
  assign _065_ = _first2 ? { _multiply3[11], _multiply3[11], _multiply3 } : _064_;
  assign _067_ = _complete3 ? _sum0 : _queue1;
  assign _068_ = $signed(_sum1) + $signed(_multiply4);
  assign _069_ = _first2 ? { _multiply4[11], _multiply4[11], _multiply4 } : _068_;
  assign _070_ = _050_ != _unit;
  assign _071_ = _queued[0] & _070_;
  assign _072_ = _071_ ? _queued[1] : 1'h0;
  assign _073_ = _complete3 ? 2'h3 : { 1'h0, _072_ };
  assign _075_ = _unit + _071_;
  assign _077_ = _finished + _leaving3;
  assign _051_ = _050_ - 1'h1;
  assign _078_ = _layer + _053_;
  assign _080_ = s_axil_awvalid & s_axil_wvalid;
  assign _001_ = ~ s_axil_awready;
  assign _081_ = _080_ & _001_;
  assign _082_ = ~ _swaps;
  assign _083_ = _081_ & _082_;
  assign _084_ = ~ _answering;
  assign _085_ = _083_ & _084_;
  assign _086_ = ~ _032_;
  assign _088_ = _swaps & _086_;
  assign _014_ = & s_axil_wstrb;
  assign _023_ = ! s_axil_awaddr[6:2];
  assign _024_ = _014_ & _023_;
  assign _025_ = s_axil_wdata == 32'd2264365901;
  assign _026_ = _024_ & _025_;
  assign _089_ = ~ _026_;
  assign _039_ = s_axil_awaddr[6:4] == 1'h1;
  assign _040_ = _014_ & _039_;
  assign _012_ = s_axil_awaddr[3:2] < 3'h4;
  assign _042_ = _040_ & _012_;
  assign _043_ = s_axil_awaddr[6:4] == 2'h2;
  assign _044_ = _014_ & _043_;
  assign _013_ = _044_ & _012_;
  assign _015_ = s_axil_awaddr[6:4] == 2'h3;
  assign _016_ = _014_ & _015_;
  assign _017_ = s_axil_awaddr[3:2] < 2'h3;
  assign _018_ = _016_ & _017_;
  assign _019_ = s_axil_awaddr[6:4] == 3'h4;
  assign _020_ = _014_ & _019_;
  assign _022_ = _020_ & _017_;
  assign _027_ = | { _013_, _018_, _022_, _026_, _042_ };
  assign _028_ = _027_ ? 2'h0 : 2'h2;
  assign \_.write__addr [0] = ~ _bank;
  assign _030_ = ! s_axil_araddr[6:2];
  assign _031_ = _030_ ? 2'h0 : 2'h2;
  assign _033_ = _leaving3 & _032_;
  assign _source = _034_ + _step;
  assign _add4 = $signed(\_._input1$83 ) + $signed(\_._input2$84 );
  assign _select8 = _input3[0] ? { _add4[21], _add4, 3'h0 } : { _add4, 4'h0 };
  assign _select12 = _input3[1] ? { _select8[25], _select8[25], _select8[25:2] } : _select8;
  assign _select16 = _input3[2] ? { _select12[25], _select12[25], _select12[25], _select12[25], _select12[25:4] } : _select12;
  assign _select20 = _input3[3] ? { _select16[25], _select16[25], _select16[25], _select16[25], _select16[25], _select16[25], _select16[25], _select16[25], _select16[25:8] } : _select16;
  assign _select23 = _input3[4] ? { _select20[25], _select20[25], _select20[25], _select20[25], _select20[25], _select20[25], _select20[25], _select20[25], _select20[25], _select20[25], _select20[25], _select20[25], _select20[25], _select20[25], _select20[25], _select20[25], _select20[25:16] } : _select20;
  assign { _035_[25], _max25 } = _select23_1[25] ? 26'h0000000 : { 1'h0, _select23_1[24:0] };
  assign _036_ = | _max25[24:6];
  assign { _037_[24:6], _min27 } = _036_ ? 25'h000003f : _max25;
  assign _lookup28[0] = 62'h32a5295aaa9498e0 >> _min27;
  assign _lookup28[1] = 64'hc3364d933318e0ff >> _min27;
  assign _lookup28[2] = 64'hfc3871e3c3e0ff00 >> _min27;
  assign _lookup28[3] = 54'h3f81fc03ff0000 >> _min27;
  assign _lookup28[4] = 64'hffc001fffc000000 >> _min27;
  assign _lookup28[5] = 64'hfffffe0000000000 >> _min27;
  assign _lookup29 = 2'h3 >> \_._input0$82 ;
  assign _select30 = _lookup29_1 ? _lookup28 : _min27;
  assign \_.store__addr  = _finished + 2'h2;
  assign \_.write__en  = s_axil_awready & _042_;
  assign \_.write__en$116  = s_axil_awready & _013_;
  assign \_.write__en$119  = s_axil_awready & _018_;
  assign \_.write__en$122  = s_axil_awready & _022_;
  assign _046_ = ~ rst;
  assign s_axil_bvalid = _answering & _046_;
  assign s_axil_arready = ~ _reading;
  assign s_axil_rvalid = _reading & _046_;
  assign s_axis_tready = _010_ & _046_;
  assign _048_ = _remaining == 1'h1;
  assign m_axis_tvalid = _048_ & _046_;
  always @(posedge clk)
    _fetched0 <= _source;
  always @(posedge clk)
    _input0 <= _059_;
  always @(posedge clk)
    _input1 <= \_.port__data$21 ;
  always @(posedge clk)
    _input2 <= \_.port__data$23 ;
  always @(posedge clk)
    _multiply3 <= _060_;
  always @(posedge clk)
    _multiply4 <= _061_;
  always @(posedge clk)
    _first0 <= _062_;
  always @(posedge clk)
    _first1 <= _first0;
  always @(posedge clk)
    _first2 <= _first1;
  always @(posedge clk)
    _sum0 <= _065_[12:0];
  always @(posedge clk)
    _queue0 <= _067_;
  always @(posedge clk)
    _sum1 <= _069_[12:0];
  always @(posedge clk)
    _queue1 <= _sum1;
  always @(posedge clk)
    _input3 <= \_.port__data$43 ;
  always @(posedge clk)
    \_._input2$84  <= \_.port__data$45 ;
  always @(posedge clk)
    _number0 <= _unit;
  always @(posedge clk)
    \_._input0$82  <= _number0;
  always @(posedge clk)
    _total0 <= _queue0;
  always @(posedge clk)
    \_._input1$83  <= _total0;
  always @(posedge clk)
    _select23_1 <= _select23;
  always @(posedge clk)
    _lookup29_1 <= _lookup29;
  always @(posedge clk)
    _select30_2 <= _select30;
  assign _063_ = _000_ ? 2'h2 : 2'h0;
  function [5:0] _267_;
    input [5:0] a;
    input [11:0] b;
    input [1:0] s;
    (* parallel_case *)
    casez (s)
      2'b?1:
        _267_ = b[5:0];
      2'b1?:
        _267_ = b[11:6];
      default:
        _267_ = a;
    endcase
  endfunction
  assign _058_ = _267_(6'h00, { _sample[5:0], _sample[13:8] }, { _093_, _092_ });
  assign _092_ = _fetched0 == 3'h1;
  assign _093_ = ! _fetched0;
  assign _041_ = _000_ ? 1'h1 : 1'h0;
  assign _091_ = ! _layer;
  assign _094_ = s_axil_bready ? 1'h0 : 1'hx;
  assign _095_ = _088_ ? 1'h1 : _094_;
  assign _096_ = s_axil_awready ? _089_ : _095_;
  assign _097_ = _088_ ? 1'h0 : 1'hx;
  assign _098_ = s_axil_awready ? _026_ : _097_;
  assign _099_ = _029_ ? _047_ : 1'hx;
  assign _100_ = _056_ ? 1'h1 : _099_;
  assign _101_ = s_axil_rready ? 1'h0 : 1'h1;
  assign _102_ = _074_ ? _076_[4:0] : { 2'hx, _remaining[2:0] };
  assign _104_ = _reading ? _101_ : s_axil_arvalid;
  assign _103_ = _049_ ? 5'h18 : _102_;
  assign _034_ = _090_ ? 2'h2 : 2'h0;
  assign _090_ = _layer == 2'h1;
  function [1:0] _285_;
    input [1:0] a;
    input [3:0] b;
    input [1:0] s;
    (* parallel_case *)
    casez (s)
      2'b?1:
        _285_ = b[1:0];
      2'b1?:
        _285_ = b[3:2];
      default:
        _285_ = a;
    endcase
  endfunction
  assign _050_ = _285_(2'h0, 4'hb, { _091_, _090_ });
  assign _035_[24:0] = _max25;
  assign _037_[5:0] = _min27;
  assign \_.write__addr [2:1] = s_axil_awaddr[3:2];
  assign s_axil_wready = s_axil_awready;
  assign s_axil_rdata = 32'd2264365901;
  assign m_axis_tdata = { 2'h0, _output0 };
endmodule
/* verilator lint_restore */
