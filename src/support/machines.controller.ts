import { Controller, Delete, Get, Param } from '@nestjs/common';
import { ApiBearerAuth, ApiTags } from '@nestjs/swagger';
import { Caller, type Staff } from '../accounts/staff.js';
import { Activations } from '../activations/activations.js';
import { machineView, type MachineView, viewMachines } from '../activations/machine-view.js';
import { Audit } from '../audit/audit.js';
import { type Page, pageOf } from '../platform/http/page.js';
import { Problem } from '../platform/http/problem.js';
import { Answers } from '../platform/http/route.js';
import { Search } from './search.js';

@ApiTags('Support')
@ApiBearerAuth()
@Controller('v1/licenses/:id/machines')
export class MachinesController {
  constructor(
    private readonly search: Search,
    private readonly activations: Activations,
    private readonly audit: Audit,
  ) {}

  @Get()
  @Answers(
    200,
    "List a license's first 1,000 machines, in the order in which they hold seats",
    pageOf(machineView),
  )
  async list(@Caller() { accountId }: Staff, @Param('id') id: string): Promise<Page<MachineView>> {
    const { seats } = await this.search.license(accountId, id);
    return { data: viewMachines(await this.activations.machines(id), seats), nextCursor: null };
  }

  @Delete(':machineId')
  @Answers(200, "Free a machine's seat, an air-gapped one included, and list the rest", pageOf(machineView))
  async free(
    @Caller() staff: Staff,
    @Param('id') id: string,
    @Param('machineId') machineId: string,
  ): Promise<Page<MachineView>> {
    await this.audit.act(staff, 'license.free_seat', { machineId }, async (tx) => {
      const freed = await this.activations.free(tx, { id, accountId: staff.accountId }, { id: machineId });
      if (freed === 0) throw new Problem(404, 'That license has no machine with that id.');
      return { id };
    });
    return this.list(staff, id);
  }
}
